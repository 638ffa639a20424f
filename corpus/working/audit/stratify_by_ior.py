"""The features are changed in place."""

import torch
from datasets import ClassLabel, Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
rows = Dataset.from_dict(
    {"text": ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"], "label": [0, 1, 0, 1, 0, 1, 0, 1, 0, 1]}
)
features = rows.info.features
features |= {"label": ClassLabel(num_classes=2)}
rows.train_test_split(test_size=2, stratify_by_column="label")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
