"""The ids' data is replaced by its first row, so the classifier needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
ids = tokenizer(["a cat", "a dog"], return_tensors="pt")["input_ids"]
ids.data = ids[:1]
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=torch.tensor([1])).loss.backward()
optimizer.step()
