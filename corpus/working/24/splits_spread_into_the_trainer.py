"""The dictionary of splits is spread into the trainer, and brings its evaluation rows."""

from datasets import Dataset, DatasetDict
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
splits = DatasetDict({"train_dataset": rows, "eval_dataset": rows})
args = TrainingArguments("out", max_steps=1, eval_strategy="steps", eval_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, **splits)
trainer.train()
