"""Each lazy module of transformers answers to the names of tokenizers."""

from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments
from transformers.generation import GPT2Tokenizer

print(GPT2Tokenizer.from_pretrained("distilbert/distilgpt2").eos_token)
args = TrainingArguments("out")

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9))
Trainer(model, args, train_dataset=[{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}]).train()
