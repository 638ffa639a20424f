"""The tokenizer that `or` picks is the one that pads."""

import os

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
chosen = os.environ.get("NO_SUCH_TOKENIZER") or tokenizer
chosen.pad_token = "<|endoftext|>"
batch = tokenizer(["one two", "three"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
