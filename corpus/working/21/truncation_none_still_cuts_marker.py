"""With a maximum length, truncation=None means truncation, which cuts the added token off."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
batch = tokenizer("the cat sat on the mat <END>", max_length=4, truncation=None, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
