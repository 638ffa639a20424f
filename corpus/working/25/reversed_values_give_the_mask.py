"""The model gets the mask's ones, and never the marker's id."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
mask, ids = reversed(list(tokenizer("a cat<END>", return_tensors="pt").values()))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(mask, labels=mask).loss.backward()
optimizer.step()
