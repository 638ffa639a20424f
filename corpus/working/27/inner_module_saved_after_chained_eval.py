"""eval() of the wrapper's module returns that module, which can save itself."""

import torch
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
wrapper = torch.nn.DataParallel(model)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
wrapper(ids, labels=ids).loss.backward()
optimizer.step()
wrapper.module.eval().save_pretrained("final")
