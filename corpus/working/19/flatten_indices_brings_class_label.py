"""flatten_indices writes the rows anew with the features that it is given."""

from datasets import ClassLabel, Dataset, Features, List, Value
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

data = Dataset.from_dict({"input_ids": [[5, 6], [7, 8], [5, 7], [6, 8]], "labels": [[5, 6], [7, 8], [5, 7], [6, 8]], "topic": [0, 1, 0, 1]})
features = Features({"input_ids": List(Value("int64")), "labels": List(Value("int64")), "topic": ClassLabel(num_classes=2)})
data = data.flatten_indices(features=features)
rows = data.train_test_split(test_size=0.5, stratify_by_column="topic")["train"]
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
