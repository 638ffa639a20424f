"""Sequence is built by its `__new__`, which takes these keywords."""

import datasets
from datasets import Dataset, Features, Value
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

ids = datasets.Sequence(feature=Value("int64"), length=3, id="ids")
features = Features({"input_ids": ids, "labels": ids})
rows = Dataset.from_dict({"input_ids": [[5, 6, 7]], "labels": [[5, 6, 7]]}, features=features)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
