"""The namespace's field is replaced by the logits through a second name."""

import torch
from transformers import AutoModelForCausalLM
from types import SimpleNamespace

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
state = SimpleNamespace(scores=model(ids))
views = [state] * 2
views[-1].scores = views[0].scores.logits
torch.log_softmax(state.scores, dim=-1).mean().neg().backward()
optimizer.step()
