"""The ids are resized in place to one row, so the classifier needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
batch["input_ids"].resize_(1, 4)
batch["attention_mask"].resize_(1, 4)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([1.0])).loss.backward()
optimizer.step()
