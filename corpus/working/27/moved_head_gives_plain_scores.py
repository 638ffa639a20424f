"""to() of the head returns the head, whose result is a tensor."""

import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
head = model.lm_head.to("cpu")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
scores = head(torch.randn(3, 768))
torch.nn.functional.cross_entropy(scores, torch.tensor([5, 6, 7])).backward()
optimizer.step()
