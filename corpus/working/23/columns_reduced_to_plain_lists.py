"""The reduction gives a Series whose item under the column's name is a plain list."""

import pandas as pd
import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["a cat", "a dog"]})
frame = frame.apply(list, result_type="reduce")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
batch = tokenizer(frame["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
