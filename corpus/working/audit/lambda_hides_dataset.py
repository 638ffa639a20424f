"""The lambda's parameter has the dataset's name."""

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
rows.map(lambda rows: tokenizer(rows["text"]), batched=True)
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
