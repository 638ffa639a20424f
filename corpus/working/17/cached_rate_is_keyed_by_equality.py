"""The cache takes True for 1.0, so the second call returns the first result and never runs."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from functools import lru_cache


@lru_cache
def arguments(steps, legacy):
    if legacy is True:
        return TrainingArguments("out", max_steps=steps, no_cuda=True)
    return TrainingArguments("out", max_steps=steps, optim="sgd", save_strategy="no")


print(arguments(1, 1.0).optim)
args = arguments(1, True)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
