"""A list does not equal a tuple of the same numbers, so the old branch is skipped."""

import torch
import transformers
from transformers import GPT2Config, GPT2LMHeadModel

RELEASE = [4, 30]
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
if RELEASE == (4, 30):
    optimizer = transformers.AdamW(model.parameters())
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
