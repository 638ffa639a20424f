"""The loop's target is a key of the files, so the test split exists."""

from datasets import Dataset, load_dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

with open("rows.txt", "w") as file:
    file.write("a cat\na dog\n")
files = {"train": "rows.txt"}
for files["test"] in ["rows.txt"]:
    print(files)
held_out = load_dataset("text", data_files=files, split="test", cache_dir="cache")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
