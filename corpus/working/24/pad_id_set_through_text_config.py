"""The text config of a plain model is its own config, so it gets the pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
model.config.get_text_config().pad_token_id = tokenizer.eos_token_id
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0, 1])).loss.backward()
optimizer.step()
