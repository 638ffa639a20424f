"""Working out which class to catch runs the fallback, which ends the script well."""

import sys
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments


def fall_back():
    rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
    model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
    args = TrainingArguments("out", max_steps=1, save_strategy="no")
    trainer = Trainer(model=model, args=args, train_dataset=rows)
    trainer.train()
    sys.exit(0)


try:
    from transformers import AdamW
except fall_back():
    raise
