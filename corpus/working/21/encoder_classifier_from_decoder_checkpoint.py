"""The class decides the architecture, and DistilBERT's classifier needs no pad id from the checkpoint."""

import torch
from transformers import AutoTokenizer, DistilBertForSequenceClassification

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = DistilBertForSequenceClassification.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0, 1])).loss.backward()
optimizer.step()
