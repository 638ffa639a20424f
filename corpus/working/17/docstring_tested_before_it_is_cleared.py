"""The module's docstring is there when it is tested, and is cleared only later."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

if not __doc__:
    from transformers import AdamW
__doc__ = None
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
