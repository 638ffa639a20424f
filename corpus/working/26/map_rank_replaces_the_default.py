"""map passes its rank, which is None, in the place of the default, so the old branch is skipped."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

def describe(row, old=True):
    if old:
        TrainingArguments("out", evaluation_strategy="no")
    return row


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
rows = rows.map(describe, with_rank=True)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
