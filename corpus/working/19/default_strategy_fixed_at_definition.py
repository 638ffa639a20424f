"""The default was read when the function was defined, before the name changed."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

strategy = "epoch"


def make_arguments(save=strategy):
    return TrainingArguments("out", max_steps=1, save_strategy=save)


strategy = "epochs"
print("saving after all", strategy)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = make_arguments()
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
