"""Each round of the comprehension makes a model of its own."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
pool = [AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2", n_layer=1) for _ in range(5)]
policy, *others, reference = pool
pairs = Dataset.from_dict({"prompt": ["The sky is"], "chosen": [" blue."], "rejected": [" green."]})
args = DPOConfig("out", max_steps=1, save_strategy="no", bf16=False)
trainer = DPOTrainer(model=policy, ref_model=reference, args=args, train_dataset=pairs, processing_class=tokenizer)
trainer.train()
