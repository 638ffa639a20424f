"""The trainer never reads its old attribute, so the tokenizer without a pad token does not pad."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat", "a dog"]})
rows = rows.map(lambda row: tokenizer(row["text"]))
rows = rows.map(lambda row: {"labels": row["input_ids"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.tokenizer = tokenizer
trainer.train()
