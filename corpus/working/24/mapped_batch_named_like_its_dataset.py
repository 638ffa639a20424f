"""The lambda's parameter is a batch of plain lists, though it has the dataset's name."""

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
data = Dataset.from_dict({"text": ["a cat", "a dog"]})
encoded = data.map(lambda data: tokenizer(data["text"]), batched=True)
batch = {"input_ids": torch.tensor(encoded[:]["input_ids"])}
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
