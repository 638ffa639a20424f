"""True is 1 as a slice's start, which leaves one text."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
texts = ["a cat", "a dog"]
texts = texts[True:]
batch = tokenizer(texts, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([1])).loss.backward()
optimizer.step()
