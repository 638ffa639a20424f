"""KTOTrainer takes its evaluation rows as the sixth argument."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import KTOConfig, KTOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"prompt": ["The sky is", "The sea is"], "completion": [" blue.", " red."], "label": [True, False]})
args = KTOConfig("out", max_steps=1, save_strategy="no", eval_strategy="steps", per_device_train_batch_size=2, bf16=False)
trainer = KTOTrainer(model, None, args, None, rows, rows, processing_class=tokenizer)
trainer.train()
