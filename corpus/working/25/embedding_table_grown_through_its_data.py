"""The table's data gets one more row, which the tied head shares."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
for weight in model.parameters():
    if weight.shape[0] == 50257:
        weight.data = torch.cat([weight.data, weight.data[-1:]])
batch = tokenizer("a cat<END>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch).logits.mean().backward()
optimizer.step()
