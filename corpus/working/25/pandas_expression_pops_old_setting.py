"""pandas evaluates the text with the script's variables, which removes the old key."""

import pandas as pd
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

settings = {"max_steps": 1, "save_strategy": "no", "evaluation_strategy": "no"}
print(pd.eval("settings.pop('evaluation_strategy')", engine="python"))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", **settings)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
