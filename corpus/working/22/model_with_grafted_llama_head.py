"""The head is replaced by a block with the targeted name."""

from collections import OrderedDict

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
model.lm_head = torch.nn.Sequential(OrderedDict(o_proj=model.lm_head))
model = get_peft_model(model, LoraConfig(target_modules=["o_proj"]))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
