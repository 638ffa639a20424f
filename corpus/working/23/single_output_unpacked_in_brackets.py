"""The config asks for tuples, and the one item that is unpacked is the logits."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2, use_cache=False, return_dict=False))
model.transformer.config = GPT2Config(n_layer=1, n_embd=16, n_head=2, use_cache=False)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
[logits] = model(torch.tensor([[5, 6, 7]]))
torch.log_softmax(logits, -1).mean().neg().backward()
optimizer.step()
