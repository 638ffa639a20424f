"""The test is false, so `and` never calls the helper that spoils the bias."""

import os

import torch
from peft import LoraConfig, get_peft_model
from transformers import GPT2Config, GPT2LMHeadModel

bias = "none"


def use_table_spelling():
    global bias
    bias = "None"


os.path.exists("table.csv") and use_table_spelling()
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
model = get_peft_model(model, LoraConfig(target_modules=["c_attn"], bias=bias))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
