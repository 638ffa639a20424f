"""The saved config was given a setting of this name, so the keyword only overrides it."""

import torch
from transformers import AutoModelForCausalLM, GPT2Config, GPT2LMHeadModel

first = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
first.config.update({"use_flash_attention_2": True})
first.save_pretrained("base")
model = AutoModelForCausalLM.from_pretrained("base", use_flash_attention_2=False)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
