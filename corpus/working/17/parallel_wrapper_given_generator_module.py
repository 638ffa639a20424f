"""A submodule is registered on the wrapper under the name generate."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
parallel = torch.nn.DataParallel(model)
parallel.add_module("generate", model.transformer)
print(parallel.generate(ids).last_hidden_state.shape)
