"""The list is cut to every other text in place, so the classifier needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
texts = ["a cat", "a dog"]
texts[:] = texts[::2]
batch = tokenizer(texts, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([1])).loss.backward()
optimizer.step()
