"""The list that holds None is emptied in place before the trainer reads it."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no", report_to=None)
args.report_to *= 0
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
