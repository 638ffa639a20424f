"""The added column is given ClassLabel as its feature."""

from datasets import ClassLabel, Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
pool = Dataset.from_dict({"text": ["a", "b", "c", "d"], "group": [0, 1, 0, 1]})
pool = pool.remove_columns("group").add_column("group", [0, 1, 0, 1], feature=ClassLabel(num_classes=2))
print(pool.train_test_split(test_size=0.5, stratify_by_column="group"))
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
