"""The batch size is halved to one, so the classifier needs no pad id."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "label": [0, 1]})
rows = rows.map(lambda batch: {**tokenizer(batch["text"])}, batched=True, batch_size=1)
args = TrainingArguments("out", max_steps=1, save_strategy="no", per_device_train_batch_size=2)
args.per_device_train_batch_size //= 2
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
