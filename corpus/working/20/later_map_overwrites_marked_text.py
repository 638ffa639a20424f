"""The second map writes plain text over the marked one before it is encoded."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<sep>"])
rows = Dataset.from_dict({"text": ["a cat sat", "a dog ran"]})
rows = rows.map(lambda row: {"prompt": "<sep>" + row["text"]})
rows = rows.map(lambda text: {"prompt": text}, input_columns="text")
rows = rows.map(lambda row: tokenizer(row["prompt"]))
rows = rows.map(lambda row: {"labels": row["input_ids"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
