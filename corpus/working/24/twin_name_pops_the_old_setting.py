"""Both names hold one dict, and the old key is popped through the other."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
recipe = settings = {"output_dir": "out", "max_steps": 1, "save_strategy": "no", "evaluation_strategy": "no"}
dropped = sorted(["evaluation_strategy"], key=recipe.pop)
args = TrainingArguments(**settings)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
