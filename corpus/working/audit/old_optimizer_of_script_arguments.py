"""The key goes to the script's own dataclass, and trl's has no such field."""

from dataclasses import dataclass
from trl import ModelConfig
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

@dataclass
class Own:
    optim: str = "sgd"
parser = HfArgumentParser(ModelConfig)
chosen = parser.parse_dict({"optim": "adamw_hf"}, allow_extra_keys=True)
args = TrainingArguments("out")

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9))
Trainer(model, args, train_dataset=[{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}]).train()
