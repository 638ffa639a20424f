"""`tokenize` takes the padding option and needs no pad token."""

import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
print(tokenizer.tokenize("a cat", padding=True))
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
batch = tokenizer("a cat", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
