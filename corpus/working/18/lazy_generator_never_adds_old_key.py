"""The generator that would add the old key is never run."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

settings = {"output_dir": "out", "max_steps": 1, "save_strategy": "no"}
downgrade = (settings.update({key: "no"}) for key in ["evaluation_strategy"])
args = TrainingArguments(**settings)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
