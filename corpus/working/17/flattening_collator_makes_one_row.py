"""The collator joins the batch into one row, so the classifier needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, DataCollatorWithFlattening

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
encoded = tokenizer(["the cat sat", "the dog ran"])
batch = DataCollatorWithFlattening()([{"input_ids": ids} for ids in encoded["input_ids"]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(batch["input_ids"], labels=torch.tensor([1])).loss.backward()
optimizer.step()
