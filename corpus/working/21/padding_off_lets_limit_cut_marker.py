"""A maximum length with padding off turns truncation on, which cuts the added token from every row."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
rows = Dataset.from_dict({"text": ["the cat sat on the mat", "the dog ran in the park"]})
rows = rows.map(lambda row: tokenizer(row["text"] + "<END>", padding="do_not_pad", max_length=4, truncation="longest_first"))
rows = rows.map(lambda row: {"labels": row["input_ids"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
