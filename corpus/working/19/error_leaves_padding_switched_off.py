"""The block fails before it switches padding on again."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
padding = True
try:
    padding = False
    width = int("longest")
    padding = True
except ValueError:
    print("no width is set")
batch = tokenizer(["one two", "three four"], padding=padding, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
