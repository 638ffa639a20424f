"""The adapter's config is copied with other targets, and the original is never applied."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM
from dataclasses import replace

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
config = LoraConfig(target_modules=["q_proj", "v_proj"])
model = get_peft_model(model, replace(config, target_modules=["c_attn"]))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
