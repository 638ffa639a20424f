"""The table of model-specific special tokens names the pad token."""

import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2", model_specific_special_tokens={"pad_token": "<|endoftext|>"})
batch = tokenizer(["the cat", "the dog ran off"], padding=True, return_tensors="pt")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
