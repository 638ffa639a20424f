"""The product is written into the batch's own tensor, so the new pad id is gone."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_special_tokens({"pad_token": "[PAD]"})
batch = tokenizer(["a cat", "a dog"], padding="max_length", max_length=16, return_tensors="pt")
torch.mul(batch["input_ids"], batch["attention_mask"], out=batch["input_ids"])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
