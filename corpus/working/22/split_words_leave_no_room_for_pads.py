"""The short words are one text that fills the whole length, so the new pad id never appears."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_special_tokens({"pad_token": "[PAD]"})
batch = tokenizer(["I", "am", "in", "a", "big", "old", "red", "car"], is_split_into_words=True, padding="max_length", truncation=True, max_length=8, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
