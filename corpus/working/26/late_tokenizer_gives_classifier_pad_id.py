"""The trainer gets its tokenizer before it trains, and copies the pad id to the classifier."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "label": [0, 1]}).map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.processing_class = tokenizer
trainer.train()
