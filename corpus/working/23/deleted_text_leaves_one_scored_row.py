"""The second text is deleted through a slice, so one row is scored and needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
texts = ["a cat", "a dog"]
texts[1:], held_out = [], texts[1:]
batch = tokenizer(texts, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0])).loss.backward()
optimizer.step()
