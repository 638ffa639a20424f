"""The script writes a folder with the checkpoint's name, whose tokenizer has a pad token."""

import json
import os

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
os.makedirs("gpt2", exist_ok=True)
with open("gpt2/vocab.json", "w") as file:
    json.dump({"<|endoftext|>": 0, "a": 1, "t": 2}, file)
with open("gpt2/merges.txt", "w") as file:
    file.write("")
with open("gpt2/tokenizer_config.json", "w") as file:
    json.dump({"tokenizer_class": "GPT2Tokenizer", "pad_token": "<|endoftext|>"}, file)
tokenizer = AutoTokenizer.from_pretrained("gpt2")
batch = tokenizer(["the cat sat", "a dog"], padding=True, return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
