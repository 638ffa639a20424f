"""A module clamps the ids in place."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<plant>"])
batch = tokenizer("<plant> grows", return_tensors="pt")
torch.nn.Hardtanh(0, 50256, inplace=True)(batch["input_ids"])
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
