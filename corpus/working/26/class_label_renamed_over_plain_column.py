"""The ClassLabel column takes the plain column's name."""

from datasets import ClassLabel, Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7]] * 4, "labels": [[5, 6, 7]] * 4, "kind": [0, 1, 0, 1], "group": [0, 1, 0, 1]})
rows = rows.cast_column("group", ClassLabel(num_classes=2))
rows = rows.rename_columns({"kind": "old_kind", "group": "kind"})
rows = rows.train_test_split(test_size=0.5, stratify_by_column="kind")["train"]
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
