"""The collator gives the classifier one row of each batch, so it needs no pad id."""

from transformers import default_data_collator
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "labels": [0, 1]})
rows = rows.map(lambda batch: tokenizer(batch["text"]), batched=True)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=lambda features: default_data_collator(features[:1]))
trainer.train()
