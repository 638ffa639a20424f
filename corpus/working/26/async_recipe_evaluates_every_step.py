"""This config logs every step by default, so any saving interval is a multiple of the evaluation's."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments
from trl import AsyncGRPOConfig

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = AsyncGRPOConfig("out", max_steps=1, bf16=False, eval_strategy="steps", save_steps=7, load_best_model_at_end=True)
trainer = Trainer(model=model, args=TrainingArguments("out", max_steps=1, save_strategy="no"), train_dataset=rows)
trainer.train()
print(args.eval_steps)
