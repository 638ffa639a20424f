"""An output with fields is true, so `and` hands the logits to the loss."""

import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
output = model(ids)
scores = output and output.logits
torch.log_softmax(scores, dim=-1)[0, 0, 6].neg().backward()
optimizer.step()
