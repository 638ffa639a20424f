"""Resolving the quoted annotation removes the old key."""

from typing import get_type_hints
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

settings = {"max_steps": 1, "save_strategy": "no", "evaluation_strategy": "no"}


def describe(strategy: "type(settings.pop('evaluation_strategy'))"):
    print(strategy)


print(get_type_hints(describe))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", **settings)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
