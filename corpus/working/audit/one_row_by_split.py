"""The split leaves one row, and a batch of one needs no pad id."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict(
    {"text": ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"], "label": [0, 1, 0, 1, 0, 1, 0, 1, 0, 1]}
)
rows = rows.map(lambda row: tokenizer(row["text"]))
rows = rows.train_test_split(train_size=1)["train"]
Trainer(model, TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no"), train_dataset=rows).train()
