"""The in-place union adds GPT-2's layer to the config's own set."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
config = LoraConfig(target_modules=["q_proj", "v_proj"])
targets = config.target_modules
targets |= {"c_attn"}
model = get_peft_model(model, config)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
