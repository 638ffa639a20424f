"""The in-place union makes the column a ClassLabel in the features of the dataset."""

from datasets import ClassLabel, Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

plain = Dataset.from_dict({"input_ids": [[5, 6], [7, 8], [9, 10], [11, 12]], "kind": [0, 1, 0, 1]})
features = plain.info.features
features |= {"kind": ClassLabel(num_classes=2)}
rows = plain.train_test_split(test_size=0.5, stratify_by_column="kind")["train"]
rows = rows.map(lambda row: {"labels": row["input_ids"]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
