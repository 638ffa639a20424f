"""The in-place intersection takes the old key out of the set of kept names."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

settings = {"max_steps": 1, "save_strategy": "no", "evaluation_strategy": "no"}
kept = wanted = {"max_steps", "save_strategy", "evaluation_strategy"}
wanted &= {"max_steps", "save_strategy"}
args = TrainingArguments("out", **{name: settings[name] for name in kept})
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
