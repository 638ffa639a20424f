"""The in-place union with pairs adds the test files, so that split exists."""

from datasets import load_dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

with open("rows.json", "w") as file:
    file.write('{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}\n')
files = {"train": "rows.json"}
files |= [("test", "rows.json")]
rows = load_dataset("json", data_files=files, split="test", cache_dir="cache")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
