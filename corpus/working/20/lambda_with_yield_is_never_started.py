"""A lambda with a yield is a generator, so calling it runs nothing."""

import torch
import transformers
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
old_optimizers = lambda: (yield transformers.AdamW(model.parameters()))
pending = old_optimizers()
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
