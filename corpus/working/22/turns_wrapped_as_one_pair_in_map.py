"""The two rows are encoded as one pair, so the classifier needs no pad id."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["is it good", "yes it is"]})
rows = rows.map(lambda batch: tokenizer([batch["text"]]), batched=True, remove_columns=["text"])
rows = rows.map(lambda row: {"labels": 1})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
