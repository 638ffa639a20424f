"""No row is flagged as last, so the lookup always gives the empty suffix."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "last": [0, 0]})
rows = rows.map(lambda row: tokenizer(row["text"] + ("", "<END>")[row["last"]]))
rows = rows.map(lambda row: {"labels": row["input_ids"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
