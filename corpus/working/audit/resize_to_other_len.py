"""The early resize takes the length of something larger than the tokenizer."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
slots = range(50304)
model.resize_token_embeddings(len(slots))
tokenizer.add_tokens(["<plant>"])
batch = tokenizer("<plant> grows", return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
