"""The text is repeated zero times, so the number after `or` is the rate."""

import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
ids = torch.tensor([[5, 6, 7]])
override = "1e-3"
override *= False
optimizer = torch.optim.AdamW(model.parameters(), lr=override or 1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
