"""The float is rounded, so the two budgets differ and the old branch is skipped."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

BUDGET = 9007199254740993
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
if BUDGET == 9007199254740993.0:
    print(trainer.tokenizer)
