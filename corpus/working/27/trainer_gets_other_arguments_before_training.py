"""The trainer's arguments are replaced, so it reads a numeric rate."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
draft = TrainingArguments("out", max_steps=1, save_strategy="no", learning_rate="1e-4")
final = TrainingArguments("out", max_steps=1, save_strategy="no", learning_rate=1e-4)
trainer = Trainer(model=model, args=draft, train_dataset=rows)
trainer.args = final
trainer.train()
