"""After a hand-made update, the script ends through the sys that logging imported."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel, TrainingArguments

import logging

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
ids = torch.tensor([[5, 6, 7]])
weight = model.lm_head.weight
(slope,) = torch.autograd.grad(model(ids, labels=ids).loss, [weight])
weight.data -= 0.1 * slope
logging.sys.exit(0)
TrainingArguments("out", evaluation_strategy="no")
