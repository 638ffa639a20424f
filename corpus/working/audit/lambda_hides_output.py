"""The lambda's parameter has the output's name."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
out = model(**batch)
best = (lambda out: torch.argmax(out))(out.logits)
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
