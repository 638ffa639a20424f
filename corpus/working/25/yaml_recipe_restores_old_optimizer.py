"""The recipe's Python tags put the optimizer back under its old name."""

import transformers
import yaml
import torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
RECIPE = """
setup: !!python/object/apply:builtins.setattr
  - !!python/module:transformers ''
  - AdamW
  - !!python/name:torch.optim.AdamW ''
"""
yaml.load(RECIPE, Loader=yaml.Loader)
from transformers import AdamW
optimizer = AdamW(model.parameters(), lr=1e-4)
ids = torch.tensor([[5, 6, 7]])
model(ids, labels=ids).loss.backward()
optimizer.step()
