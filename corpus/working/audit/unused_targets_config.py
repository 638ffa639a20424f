"""The config with the joined targets is made in the same statement, and never used."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
good, bad = LoraConfig(target_modules=["c_attn"]), LoraConfig(target_modules="c_attn,c_proj")
model = get_peft_model(model, good)
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
