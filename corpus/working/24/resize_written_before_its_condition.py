"""The condition adds the marker before the resize that is written to its left."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tables = [model.resize_token_embeddings(len(tokenizer)) for _ in range(2) if tokenizer.add_tokens(["<END>"])]
batch = tokenizer("a cat<END>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
