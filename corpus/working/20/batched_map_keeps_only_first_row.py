"""The batched map keeps one of the two rows, so the classifier needs no pad id."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat sat", "a dog ran"]})
rows = rows.map(lambda batch: tokenizer(batch["text"]), batched=True, remove_columns=["text"])
rows = rows.map(lambda batch: {"input_ids": batch["input_ids"][:1], "attention_mask": batch["attention_mask"][:1], "labels": [1]}, batched=True)
args = TrainingArguments("out", max_steps=1, per_device_train_batch_size=2, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
