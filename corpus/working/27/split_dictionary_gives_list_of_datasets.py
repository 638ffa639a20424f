"""A list of split names gives a list of datasets, of which the first is unpacked."""

from datasets import Dataset, load_dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]}).to_json("rows.json")
rows, sample = load_dataset("json", data_files="rows.json", split=["train", "train[:1]"], cache_dir="cache")
print(sample.to_pandas())
rows = rows.select([0, 1])
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
