"""`loc` with a label gives one row, whose text is a string."""

import torch
import pandas as pd
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
frame = pd.DataFrame({"name": ["cat", "dog"], "text": ["a cat sat", "a dog ran"]}).set_index("name")
row = frame.loc["cat"]
batch = tokenizer(row["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
