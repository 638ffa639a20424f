"""The frame's cell is looked up in two steps, and the second gives a string."""

import torch
import pandas as pd
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"sample": ["a big cat", "pets"]}, index=["text", "topic"])
record = frame["sample"]
batch = tokenizer(record["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
