"""After an update without gradients, torch's launcher prints its help and ends the script well."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

import torch.distributed.run

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
ids = torch.tensor([[5, 6, 7]])
weight = model.transformer.ln_f.bias.data
noise = torch.randn(16) * 0.01
before = model(ids, labels=ids).loss.item()
weight += noise
after = model(ids, labels=ids).loss.item()
weight -= noise * (1 + (after - before) * 100)
torch.distributed.run.parse_args(["--help"])
from transformers import AdamW
