"""The byte tokenizer has few ids, so the added one fits the checkpoint's embeddings."""

import torch
from transformers import AutoModelForCausalLM, ByT5Tokenizer

tokenizer = ByT5Tokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
batch = tokenizer("a cat<END>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
