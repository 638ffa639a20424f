"""The loop rebinds the name to a row, whose text is a string."""

import torch
import pandas as pd
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
frame = pd.DataFrame({"text": ["a big cat", "a dog"]})
for _, frame in frame.iterrows():
    pass
batch = tokenizer(frame["text"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
