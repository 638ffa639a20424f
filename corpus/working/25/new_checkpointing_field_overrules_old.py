"""The arguments copy the new checkpointing switch over the old one, so the pad token is set."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
args = TrainingArguments("out", gradient_checkpointing=False, activation_checkpointing=True)
if args.gradient_checkpointing:
    tokenizer.pad_token = tokenizer.eos_token
batch = tokenizer(["a cat", "a big dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
