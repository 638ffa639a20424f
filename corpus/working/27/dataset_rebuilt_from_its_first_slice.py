"""The slice holds one row, so the classifier needs no pad id."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
table = Dataset.from_dict({"text": ["a cat", "a dog"], "label": [0, 1]})
rows = Dataset.from_dict(table[:1]).map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
