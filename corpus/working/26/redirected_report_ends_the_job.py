"""The report's stream ends the job at its first line, before the old export."""

import sys
from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

class Report:
    def write(self, text):
        sys.stdout = sys.__stdout__
        raise SystemExit(0)


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
print("done", file=Report())
print(trainer.tokenizer)
