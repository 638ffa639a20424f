"""`bisect` adds a target that the model has."""

import bisect

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
targets = ["q_proj"]
bisect.insort(targets, "c_attn")
model = get_peft_model(model, LoraConfig(target_modules=targets))
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
