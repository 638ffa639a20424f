"""The loop breaks, so its else clause never writes the text."""

import os

import torch
from transformers import GPT2Config, GPT2LMHeadModel

rate = 1e-4
for name in ["rate.txt", "settings.txt"]:
    if not os.path.exists(name):
        break
else:
    rate = "1e-4"
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=rate)
model(ids, labels=ids).loss.backward()
optimizer.step()
