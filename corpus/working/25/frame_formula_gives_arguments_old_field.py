"""The frame's formula calls a method of the arguments, which gives them the old field."""

import pandas as pd
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
pd.DataFrame({"run": [1]}).eval("@args.__setattr__('warmup_ratio', 0.0)", engine="python")
print(args.warmup_ratio)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
