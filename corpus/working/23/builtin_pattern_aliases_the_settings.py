"""The pattern `dict(live)` binds the dict itself, through which the old key is removed."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

settings = {"max_steps": 1, "save_strategy": "no", "overwrite_output_dir": True}
match settings:
    case dict(live):
        del live["overwrite_output_dir"]
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", **settings)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
