"""The tokenizer is set to split special tokens, so the marker's id never appears."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2", split_special_tokens=True)
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_special_tokens({"sep_token": "<END>"})
batch = tokenizer("a cat<END>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
