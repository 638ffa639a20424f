"""The label of the highest score picks one row, whose text is a string."""

import torch
import pandas as pd
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["a cat", "a big dog"], "score": [1, 2]})
best = frame.iloc[frame["score"].argmax()]
batch = tokenizer(best["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
