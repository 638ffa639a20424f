"""The text holds the token that was added before the resize, and not the later one."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<question>"])
model.resize_token_embeddings(len(tokenizer))
tokenizer.add_tokens(["<spare>"])
batch = tokenizer("<question> Why?", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
