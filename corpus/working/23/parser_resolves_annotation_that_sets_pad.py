"""The parser resolves the field's quoted annotation, which gives the tokenizer its pad token."""

from dataclasses import dataclass
import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, HfArgumentParser

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")


@dataclass
class Options:
    seed: "type(tokenizer.add_special_tokens({'pad_token': '<|endoftext|>'}))" = 0


parser = HfArgumentParser(Options)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
batch = tokenizer(["a cat", "a small dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
