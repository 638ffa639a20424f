"""The remainder is taken in place, so the batch's own ids lose the marker."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
batch = tokenizer("a cat<END>", return_tensors="pt")
ids = batch.input_ids
ids %= 50257
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
