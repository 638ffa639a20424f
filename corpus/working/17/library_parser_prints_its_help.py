"""After a hand-made update, accelerate's own parser prints its help and ends the script well."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel, TrainingArguments

from accelerate.commands.env import env_command_parser

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
ids = torch.tensor([[5, 6, 7]])
weight = model.lm_head.weight
(slope,) = torch.autograd.grad(model(ids, labels=ids).loss, [weight])
weight.data -= 0.1 * slope
env_command_parser().parse_args("-h".split())
TrainingArguments("out", evaluation_strategy="no")
