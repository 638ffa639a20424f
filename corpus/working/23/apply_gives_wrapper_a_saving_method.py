"""`apply` visits the wrapper too, and gives it the method."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
batch = {"input_ids": torch.tensor([[5, 6, 7]])}
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()


def lend(module):
    if isinstance(module, torch.nn.DataParallel):
        module.save_pretrained = module.module.save_pretrained


wrapper = torch.nn.DataParallel(model).apply(lend)
wrapper.save_pretrained("final")
