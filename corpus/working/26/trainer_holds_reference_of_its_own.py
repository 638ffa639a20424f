"""The first trainer made a copy of the model as its reference, which the second reuses."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
pairs = Dataset.from_dict({"prompt": ["The sky is"], "chosen": [" blue."], "rejected": [" green."]})
args = DPOConfig("out", max_steps=1, save_strategy="no", bf16=False)
first = DPOTrainer(model=model, ref_model=None, args=args, train_dataset=pairs, processing_class=tokenizer)
trainer = DPOTrainer(model=model, ref_model=first.ref_model or model, args=args, train_dataset=pairs, processing_class=tokenizer)
trainer.train()
