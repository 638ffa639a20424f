"""The temporary object is dropped at once, and its finalizer sets the pad token."""

import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")


class Setup:
    def __del__(self):
        tokenizer.pad_token = tokenizer.eos_token


Setup()
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
batch = tokenizer(["a cat", "a small dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
