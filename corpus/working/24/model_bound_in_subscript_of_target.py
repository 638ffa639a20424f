"""The walrus in the assignment's target binds the model."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
roles = {}
roles[model := GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))] = "student"
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
