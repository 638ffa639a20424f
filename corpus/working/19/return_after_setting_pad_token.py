"""The helper sets the pad token in the branch that returns early."""

import os

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")


def prepare(tokenizer):
    if not os.path.exists("vocabulary.txt"):
        tokenizer.pad_token = tokenizer.eos_token
        return
    print("using the vocabulary file")


prepare(tokenizer)
batch = tokenizer(["one two", "three"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
