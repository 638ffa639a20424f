"""The attribute is rebound to the list of weights, so the optimizer can take it uncalled."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
model.parameters = list(model.parameters())
optimizer = torch.optim.SGD(model.parameters, lr=1e-3)
model.parameters = model.parameters.__iter__
ids = torch.tensor([[5, 6, 7]])
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
