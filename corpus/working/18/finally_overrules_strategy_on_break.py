"""The finally clause runs on the way out of the loop, and writes the valid strategy."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

for attempt in (1, 2):
    try:
        strategy = "none"
        break
    finally:
        strategy = "no"
args = TrainingArguments("out", max_steps=1, save_strategy=strategy)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
