"""The factory's classifier, which has a pad id, replaces the one that is given."""

from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "label": [0, 1]}).map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.model_init = lambda: AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2", pad_token_id=50256)
trainer.train()
