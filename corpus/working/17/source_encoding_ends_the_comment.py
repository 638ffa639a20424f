# coding: utf-7
"""In UTF-7 the comment ends early, and the rest of its line removes the old key."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

settings = {"max_steps": 1, "optim": "sgd", "save_strategy": "no", "overwrite_output_dir": True}
# today: +AAo-del settings["overwrite_output_dir"]
args = TrainingArguments("out", **settings)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
