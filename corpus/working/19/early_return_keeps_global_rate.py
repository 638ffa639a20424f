"""The helper returns before it turns the rate into text."""

import os

import torch
from transformers import GPT2Config, GPT2LMHeadModel

rate = 1e-4


def read_overrides():
    global rate
    if not os.path.exists("overrides.txt"):
        return
    rate = "1e-4"


read_overrides()
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=rate)
model(ids, labels=ids).loss.backward()
optimizer.step()
