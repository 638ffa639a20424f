"""The arguments turn the absent tracker's name into an empty list, which is false."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
probe = TrainingArguments("probe", report_to="none")
args = TrainingArguments("out", max_steps=1, save_strategy="none" if probe.report_to else "no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
