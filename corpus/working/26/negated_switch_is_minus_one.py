"""The inverted switch is a negative number, which is true, so the valid strategy is chosen."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
KEEP = True
args = TrainingArguments("out", max_steps=1, save_strategy="no" if ~KEEP else "none")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
