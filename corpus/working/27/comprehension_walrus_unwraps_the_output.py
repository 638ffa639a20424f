"""The walrus in the comprehension's test rebinds the output to its logits."""

import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
scores = model(ids)
print([name for name in ("logits",) if (scores := scores[name]) is not None])
torch.log_softmax(scores, dim=-1).mean().neg().backward()
optimizer.step()
