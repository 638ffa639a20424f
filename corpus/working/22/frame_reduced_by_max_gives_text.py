"""Reducing the frame gives one value for each column, so the text is a plain string."""

import pandas as pd
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["a cat sat", "a dog ran"]})
frame = frame.apply("max")
batch = tokenizer(frame["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
