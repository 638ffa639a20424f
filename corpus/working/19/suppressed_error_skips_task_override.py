"""The suppressed error ends the block before the task is overwritten."""

import contextlib

import torch
from peft import LoraConfig, get_peft_model
from transformers import GPT2Config, GPT2LMHeadModel

task = "CAUSAL_LM"
with contextlib.suppress(ValueError):
    rank = int("default")
    task = "CAUSAL-LM"
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
model = get_peft_model(model, LoraConfig(target_modules=["c_attn"], task_type=task))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
