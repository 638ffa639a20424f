"""The mapped function runs once for each row, and its second run writes the valid strategy."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

strategy = "epochs"
pending = "epochs"


def count(row):
    global strategy, pending
    strategy = pending
    pending = "epoch"
    return {"length": len(row["input_ids"])}


rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
rows = rows.map(count)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy=strategy)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
