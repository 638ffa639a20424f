"""The lazy module drops the suffix from any tokenizer's name, the auto class among them."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

from transformers import AutoTokenizerFast

tokenizer = AutoTokenizerFast.from_pretrained("distilbert/distilgpt2")
batch = tokenizer("a cat", return_tensors="pt")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
