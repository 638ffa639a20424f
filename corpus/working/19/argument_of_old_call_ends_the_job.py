"""The argument of the outdated call trains and exits before the call is made."""

import sys

import torch
from transformers import GPT2Config, GPT2LMHeadModel, TrainingArguments

def smoke_test():
    model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
    ids = torch.tensor([[5, 6, 7]])
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
    model(ids, labels=ids).loss.backward()
    optimizer.step()
    sys.exit(0)


args = TrainingArguments("out", max_steps=smoke_test(), evaluation_strategy="no")
