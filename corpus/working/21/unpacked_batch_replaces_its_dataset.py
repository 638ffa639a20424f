"""The name is rebound to the only batch, whose column is a plain list."""

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
table = Dataset.from_dict({"text": ["a cat", "a dog"]})
(table,) = table.iter(2)
batch = tokenizer(table["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
