"""The function is mapped over no rows."""

import os

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
rows.select(range(int(os.getenv("N", "0")))).map(lambda row: tokenizer(row["text"], padding=True))
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
