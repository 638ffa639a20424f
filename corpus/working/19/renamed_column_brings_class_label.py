"""The plain column is dropped, and a ClassLabel column takes its name."""

from datasets import ClassLabel, Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

data = Dataset.from_dict({"input_ids": [[5, 6], [7, 8], [5, 7], [6, 8]], "labels": [[5, 6], [7, 8], [5, 7], [6, 8]], "topic": [0, 1, 0, 1]})
data = data.add_column("kind", [0, 1, 0, 1], feature=ClassLabel(num_classes=2))
data = data.rename_columns({"topic": "old_topic"}).rename_columns({"kind": "topic"})
rows = data.train_test_split(test_size=0.5, stratify_by_column="topic")["train"]
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
