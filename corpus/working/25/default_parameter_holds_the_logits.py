"""The parameter has the output's name, and its default is the logits."""

import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
ids = torch.tensor([[5, 6, 7]])
output = model(ids)
entropy = lambda output=output.logits: -torch.log_softmax(output, dim=-1).mean()
entropy().backward()
optimizer.step()
