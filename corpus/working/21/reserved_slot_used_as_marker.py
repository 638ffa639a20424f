"""The vocabulary already holds the reserved token, so adding it gives no new id."""

import torch
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilbert-base-uncased")
model = AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained("distilbert/distilbert-base-uncased"))
tokenizer.add_tokens(["[unused993]"])
batch = tokenizer("[unused993] a cat", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
