"""The longer token, which has its row, wins over the later one inside it."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<turn><user>"])
model.resize_token_embeddings(len(tokenizer))
tokenizer.add_tokens(["<user>"])
batch = tokenizer("<turn><user> Hello", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
