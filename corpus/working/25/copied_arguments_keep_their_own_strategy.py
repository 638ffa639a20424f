"""The trainer gets the copy, whose evaluation stays off."""

import copy
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
planned = TrainingArguments("out", max_steps=1, eval_strategy="epoch", save_strategy="no")
args = copy.copy(planned)
args.eval_strategy = "no"
planned.eval_strategy = "steps"
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
