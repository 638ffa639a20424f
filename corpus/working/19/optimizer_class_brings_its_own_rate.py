"""The trainer takes the rate from the optimizer's keywords, and never reads the text."""

import torch
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, learning_rate="1e-4", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, optimizer_cls_and_kwargs=(torch.optim.SGD, {"lr": 1e-4}))
trainer.train()
