"""The resize takes the size of another, larger tokenizer."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<plant>"])
larger = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
model.resize_token_embeddings(larger.vocab_size)
batch = tokenizer("<plant> grows", return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
