"""DatasetDict.from_json gives a plain Dataset for a single path."""

from pathlib import Path

from datasets import DatasetDict
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

Path("rows.jsonl").write_text('{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}\n' * 4)
data = DatasetDict.from_json("rows.jsonl", cache_dir="cache")
rows = data.select(range(2))
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
