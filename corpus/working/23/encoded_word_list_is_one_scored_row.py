"""`encode` reads the two texts as the words of one row, which needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
ids = tokenizer.encode(["a cat", " a dog"], is_split_into_words=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=torch.tensor([0])).loss.backward()
optimizer.step()
