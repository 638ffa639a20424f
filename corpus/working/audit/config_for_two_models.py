"""The config fits the first model, and is never applied to the second."""

import os

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
other = AutoModelForSequenceClassification.from_pretrained("distilbert/distilbert-base-uncased")
config = LoraConfig(target_modules=["c_attn"])
model = get_peft_model(model, config)
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
if os.getenv("ADAPT_OTHER"):
    other = get_peft_model(other, config)
