"""The message of a passing assertion is not evaluated, so the strategy stays valid."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

strategy = "no"
steps = 1
assert steps, (strategy := "none")
args = TrainingArguments("out", max_steps=steps, save_strategy=strategy)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
