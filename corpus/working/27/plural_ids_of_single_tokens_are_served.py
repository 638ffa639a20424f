"""The tokenizer answers the plural and the singular spelling of its ids alike."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
print(tokenizer.eos_token_ids, tokenizer.extra_special_tokens_id, tokenizer.pad_token_ids)
batch = tokenizer("a big cat", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
