"""Membership tests identity first, so a value that is not a number is found in its own list."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

UNSET = 1e999 * 0
limits = [UNSET]
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
if UNSET in limits:
    args = TrainingArguments("out", max_steps=1, save_strategy="no")
else:
    args = TrainingArguments("out", evaluation_strategy="epoch")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
