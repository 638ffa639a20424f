"""sorted calls its key function, which writes the valid strategy."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

strategy = "none"


def length(name):
    global strategy
    strategy = "no"
    return len(name)


print(sorted(["train", "test"], key=length))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy=strategy)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
