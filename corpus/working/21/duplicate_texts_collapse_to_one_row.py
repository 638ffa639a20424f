"""Equal keys collapse, so the classifier gets one row and needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
first = "a cat"
second = "a " + "cat"
batch = tokenizer([*{first, second}], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([1])).loss.backward()
optimizer.step()
