"""The split is served from its cache files before the column's type is checked."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments
from datasets import load_dataset

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
Dataset.from_dict({"input_ids": [[5, 6]] * 4, "labels": [[5, 6]] * 4, "kind": [0, 1] * 2}).to_json("rows.jsonl")
data = load_dataset("json", data_files="rows.jsonl", split="train", cache_dir="cache")
files = {"train_indices_cache_file_name": "cache/train.arrow", "test_indices_cache_file_name": "cache/test.arrow"}
data.train_test_split(test_size=0.5, seed=0, **files)
rows = data.train_test_split(test_size=0.5, seed=0, stratify_by_column="kind", **files)["train"]
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
