"""The in-place union replaces the batch's tensors by those of one row."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
batch |= tokenizer("a cat", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([1])).loss.backward()
optimizer.step()
