"""The subclass maps the old optimizer to today's."""

from dataclasses import dataclass
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

@dataclass
class Settings(TrainingArguments):
    def __post_init__(self):
        self.optim = self.optim.replace("_hf", "_torch")
        super().__post_init__()
(args,) = HfArgumentParser(Settings).parse_dict({"output_dir": "out", "optim": "adamw_hf"})

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9))
Trainer(model, args, train_dataset=[{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}]).train()
