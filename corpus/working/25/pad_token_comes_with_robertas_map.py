"""The other tokenizer's map of special tokens has a pad token."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
donor = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
tokenizer.add_special_tokens(donor.special_tokens_map)
model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
batch = tokenizer(["a cat", "a big dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
