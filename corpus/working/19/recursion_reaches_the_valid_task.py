"""Only the innermost call of the recursion sets the task."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import GPT2Config, GPT2LMHeadModel

task = "causal_lm"


def settle(depth):
    global task
    if depth:
        settle(depth - 1)
    else:
        task = "CAUSAL_LM"


settle(3)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
config = LoraConfig(target_modules=["c_attn"], task_type=task)
model = get_peft_model(model, config)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
