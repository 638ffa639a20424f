"""The import in the loop binds the alias again, so the optimizer is torch's."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

import transformers as optim

print(optim.__version__)
for _ in range(1):
    from torch import optim
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
batch = {"input_ids": torch.tensor([[5, 6, 7]])}
optimizer = optim.AdamW(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
