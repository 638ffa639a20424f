"""The classifier trains on one row at a time, and the batch size grows only afterwards."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, DataCollatorWithPadding, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
rows = Dataset.from_dict({"text": ["a fine film", "a dull film"], "label": [1, 0]})
rows = rows.map(lambda row: tokenizer(row["text"]), batched=True)
args = TrainingArguments("out", max_steps=1, per_device_train_batch_size=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=DataCollatorWithPadding(tokenizer))
trainer.train()
args.per_device_train_batch_size = 8
print("next run:", args.per_device_train_batch_size)
