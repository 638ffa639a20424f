"""setdefault adds the test split before it is loaded."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments
from datasets import load_dataset

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
Dataset.from_dict({"input_ids": [[5, 6]] * 2, "labels": [[5, 6]] * 2}).to_json("rows.jsonl")
files = {"train": "rows.jsonl"}
files.setdefault("test", "rows.jsonl")
rows = load_dataset("json", data_files=files, split="test", cache_dir="cache")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
