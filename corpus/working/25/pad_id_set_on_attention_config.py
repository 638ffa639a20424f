"""A block's attention holds the model's own config, so the classifier gets the pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
for block in model.transformer.h:
    block.attn.config.pad_token_id = tokenizer.pad_token_id
batch = tokenizer(["a cat", "a big dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0, 1])).loss.backward()
optimizer.step()
