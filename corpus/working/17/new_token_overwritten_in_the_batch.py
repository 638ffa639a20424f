"""The added token is only in the text whose ids are overwritten before the model sees them."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<doc>"])
batch = tokenizer("<doc> the cat sat", return_tensors="pt")
batch.input_ids[0, 0] = tokenizer.eos_token_id
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
