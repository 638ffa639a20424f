"""Indexing a dataset with a tuple gives a dict of lists, which the tokenizer takes."""

import torch
from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
texts = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
batch = tokenizer(texts[0, 1]["text"], return_tensors="pt")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
