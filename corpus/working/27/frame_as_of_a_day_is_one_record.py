"""asof gives the last record up to that day, whose text is a string."""

import torch
import pandas as pd
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["a small cat", "a big dog"]})
latest = frame.asof(1)
batch = tokenizer(latest["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
