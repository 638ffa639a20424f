"""Adding a token for the second time gives it no new id."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<sep>"])
model.resize_token_embeddings(len(tokenizer))
tokenizer.add_tokens(["<sep>"], special_tokens=True)
batch = tokenizer("left <sep> right", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
