"""The loop's variable takes over the output's name, and holds one row of logits."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
ids = torch.tensor([[5, 6, 7], [8, 9, 10]])
target = torch.tensor([6, 7, 8])
output = model(ids)
loss = 0
for output in output.logits:
    loss = loss + torch.nn.functional.cross_entropy(output, target)
loss.backward()
optimizer.step()
