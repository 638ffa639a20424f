"""The separator is longer than the marker it contains, so the marker's own id never appears."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_special_tokens({"sep_token": "<END>."})
model.resize_token_embeddings(50258)
tokenizer.add_tokens(["<END>"])
batch = tokenizer("a cat<END>.", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
