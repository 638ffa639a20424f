"""The old switch is ignored, so nothing is padded and no pad token is needed."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["a cat", "a dog"], pad_to_max_length=True, max_length=8, truncation=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
