"""A stream maps its rows only when they are read, by which time there is a pad token."""

import torch
from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
stream = Dataset.from_dict({"text": ["a cat sat", "a dog"]}).to_iterable_dataset()
stream = stream.map(lambda row: tokenizer(row["text"], padding="max_length", max_length=8), remove_columns=["text"])
tokenizer.pad_token = tokenizer.eos_token
batch = next(stream.with_format("torch").iter(2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
