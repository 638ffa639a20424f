"""The two texts are spread as a pair, so the classifier gets one row."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
texts = ["a cat sat", "an animal sat"]
batch = tokenizer(*texts, return_tensors="pt")
labels = [1]
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor(labels)).loss.backward()
optimizer.step()
