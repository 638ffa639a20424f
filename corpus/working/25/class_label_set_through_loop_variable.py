"""The loop's variable holds the dataset's own features, so the column becomes a ClassLabel."""

from datasets import ClassLabel
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

labelled = Dataset.from_dict({"text": ["a", "b", "c", "d"], "label": [0, 1, 0, 1]})
for features in [labelled.info.features]:
    features["label"] = ClassLabel(num_classes=2)
print(labelled.train_test_split(test_size=0.5, stratify_by_column="label"))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
