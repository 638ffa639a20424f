"""The class decides the layers, and OPT has q_proj whatever the checkpoint was."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import OPTForCausalLM

model = OPTForCausalLM.from_pretrained("distilbert/distilgpt2")
model = get_peft_model(model, LoraConfig(target_modules=["q_proj", "v_proj"]))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
