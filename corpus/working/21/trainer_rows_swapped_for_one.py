"""The trainer's rows are replaced by a single row, so the classifier needs no pad id."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "label": [0, 1]})
rows = rows.map(lambda row: tokenizer(row["text"]))
single = Dataset.from_dict({"input_ids": [[5, 6, 7]], "label": [1]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train_dataset = single
trainer.train()
