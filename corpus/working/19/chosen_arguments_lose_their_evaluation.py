"""The arguments that the expression picks have their evaluation switched off."""

import os

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, eval_strategy="epoch", save_strategy="no")
full = TrainingArguments("full")
active = full if os.path.exists("full.txt") else args
active.eval_strategy = "no"
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
