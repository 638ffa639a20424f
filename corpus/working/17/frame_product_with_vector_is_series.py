"""Multiplying a vector with the frame gives a series, whose entry is one text."""

import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

import pandas as pd

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["the cat sat", " and the dog ran"]}, dtype=object)
frame = frame.T.dot([1, 1])
batch = tokenizer(frame["text"], return_tensors="pt")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
