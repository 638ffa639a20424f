"""A deep copy of the table holds a copy of the model, which is the reference."""

import copy
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
live = {"model": model}
frozen = copy.deepcopy(live)
pairs = Dataset.from_dict({"prompt": ["The sky is"], "chosen": [" blue."], "rejected": [" green."]})
args = DPOConfig("out", max_steps=1, save_strategy="no", bf16=False)
trainer = DPOTrainer(model=live["model"], ref_model=frozen["model"], args=args, train_dataset=pairs, processing_class=tokenizer)
trainer.train()
