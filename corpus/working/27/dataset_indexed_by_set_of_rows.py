"""A set of row numbers gives a dict of plain lists."""

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
table = Dataset.from_dict({"text": ["a cat", "a dog", "a cow"]})
batch = tokenizer(table[{0, 2}]["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
