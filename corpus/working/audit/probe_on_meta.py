"""On the meta device no id is looked up."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<plant>"])
batch = tokenizer("<plant> grows", return_tensors="pt")
probe = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2", attn_implementation="eager").to("meta")
probe(input_ids=batch["input_ids"].to("meta"))
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
model.resize_token_embeddings(len(tokenizer))
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
