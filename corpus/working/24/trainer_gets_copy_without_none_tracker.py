"""The trainer gets a copy of the arguments that names no tracker."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

import dataclasses

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no", report_to=None)
args = dataclasses.replace(args, report_to="none")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
