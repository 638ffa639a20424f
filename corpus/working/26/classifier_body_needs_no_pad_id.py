"""Only the classifier's body is called, and it does not look for the last token."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model = model.base_model
model(**batch).last_hidden_state.pow(2).mean().backward()
optimizer.step()
