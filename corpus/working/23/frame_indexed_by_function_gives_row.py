"""A frame that is indexed by a function and a label gives one row, whose text is a string."""

import pandas as pd
import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["a cat", "a dog"]}, index=[["pets", "pets"], ["cat", "dog"]])
row = frame.loc[lambda table: ("pets", "cat")]
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
batch = tokenizer(row["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
