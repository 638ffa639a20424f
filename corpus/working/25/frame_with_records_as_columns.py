"""Each column of the frame is a record, so its `text` is a string."""

import torch
import pandas as pd
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({0: {"text": "a cat", "source": "web"}, 1: {"text": "a big dog", "source": "book"}})
record = frame[1]
batch = tokenizer(record["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
