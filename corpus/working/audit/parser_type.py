"""The parser converts its default."""

import argparse

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
parser = argparse.ArgumentParser()
parser.add_argument("--evaluation", default="steps", type=lambda text: "epoch")
options = parser.parse_args()
TrainingArguments("out", eval_strategy=options.evaluation, load_best_model_at_end=True, save_strategy="epoch")
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
