"""The files had a test split when they were loaded."""

import torch
from datasets import Dataset, load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
rows.to_json("a.json")
files = {"test": "a.json"}
load_dataset("json", data_files=files, split="test")
files["train"] = files.pop("test")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
