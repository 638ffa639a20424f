"""The config is read from a folder of its own, and has a setting of the keyword's name."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

GPT2Config(n_layer=1, resume_download=False).save_pretrained("settings")
model = GPT2LMHeadModel.from_pretrained("distilbert/distilgpt2", config="settings", resume_download=True)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
