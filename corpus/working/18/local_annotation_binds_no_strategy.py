"""The annotation of a function's local is never evaluated, so its call changes no setting."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

settings = {"output_dir": "out", "max_steps": 1, "save_strategy": "no"}


def build():
    legacy: settings.update(evaluation_strategy="no") = False
    print("legacy:", legacy)
    return TrainingArguments(**settings)


args = build()
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
