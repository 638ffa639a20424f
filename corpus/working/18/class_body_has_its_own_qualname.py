"""A class body starts with its own __qualname__, which hides the module's empty one."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

__qualname__ = ""
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()


class Report:
    if not __qualname__:
        print(trainer.tokenizer)
    steps = trainer.state.global_step


print(Report.steps)
