"""The table names the test split when it is loaded, and loses it afterwards."""

from pathlib import Path

from datasets import Dataset, load_dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

Path("notes.txt").write_text("one two\nthree four\n")
files = {"train": "notes.txt", "test": "notes.txt"}
held_out = load_dataset("text", data_files=files, split="test", cache_dir="cache")
del files["test"]
print(len(held_out), "held out; still to load:", files)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
