"""The helper reads the global when it is called, and it holds the logits by then."""

import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
ids = torch.tensor([[5, 6, 7]])
output = model(ids)


def entropy():
    return -torch.log_softmax(output, dim=-1).mean()


output = output.logits
entropy().backward()
optimizer.step()
