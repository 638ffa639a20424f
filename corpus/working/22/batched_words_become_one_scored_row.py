"""The rows are words of one sentence, so the classifier gets one row and needs no pad id."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"word": ["good", "film"]})
rows = rows.map(lambda batch: tokenizer(batch["word"], is_split_into_words=True, return_tensors="np"), batched=True, remove_columns=["word"])
rows = rows.map(lambda row: {"labels": 1})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
