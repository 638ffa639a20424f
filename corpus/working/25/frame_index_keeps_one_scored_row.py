"""The index keeps one of the frame's labelled rows, so the classifier needs no pad id."""

import pandas as pd
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": {0: "a cat", 1: "a dog"}, "label": {0: 0, 1: 1}}, index=[1])
rows = Dataset.from_pandas(frame).map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=1, per_device_train_batch_size=2, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
