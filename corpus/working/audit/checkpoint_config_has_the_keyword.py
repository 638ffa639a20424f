"""A keyword that the saved config has is set on it."""

import torch
from pathlib import Path
from transformers import AutoModelForCausalLM
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

first = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9, **{"resume" + "_download": False}))
Path("base").mkdir(exist_ok=True)
first.config.to_json_file("base/config.json")
torch.save(first.state_dict(), "base/pytorch_model.bin")
AutoModelForCausalLM.from_pretrained("base", resume_download=True)
args = TrainingArguments("out")

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9))
Trainer(model, args, train_dataset=[{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}]).train()
