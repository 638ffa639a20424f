"""The mask keeps one row of the frame, so the classifier needs no pad id."""

import pandas as pd
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["a cat", "a dog"], "label": [0, 1]})
rows = Dataset.from_pandas(frame[[True, False]]).map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
