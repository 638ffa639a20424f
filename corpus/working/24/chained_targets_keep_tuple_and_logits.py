"""The config asks for tuples, and the second target unpacks the logits."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2, use_cache=False))
model.config = GPT2Config(n_layer=1, n_embd=16, n_head=2, use_cache=False, return_dict=False)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
output = (logits,) = model(torch.tensor([[5, 6, 7]]))
scores = torch.nn.functional.log_softmax(logits, dim=-1)
(-scores[0, 0, 6]).backward()
optimizer.step()
