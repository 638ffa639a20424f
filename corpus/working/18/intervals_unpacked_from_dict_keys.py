"""Unpacking a dict gives its keys, and equal keys keep the place of the first."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

few, many = {2: "evaluate", 4: "save", 2.0: "log"}
args = TrainingArguments(
    "out", max_steps=1, load_best_model_at_end=True, eval_strategy="steps", eval_steps=few, save_steps=many
)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
Trainer(model=model, args=args, train_dataset=rows, eval_dataset=rows).train()
