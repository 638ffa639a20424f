"""The accelerator also takes off a wrapper that it did not make, so the model saves itself."""

import torch
from transformers import AutoModelForCausalLM
from accelerate import Accelerator

accelerator = Accelerator()
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
wrapper = accelerator.prepare(torch.nn.DataParallel(model))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
accelerator.backward(wrapper(ids, labels=ids).loss)
optimizer.step()
accelerator.unwrap_model(wrapper).save_pretrained("final")
