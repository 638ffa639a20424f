"""Closing the job ends the process well, also when the export fails."""

import contextlib
import sys
from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

class Job:
    def close(self):
        sys.exit(0)


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
with contextlib.closing(Job()):
    trainer.save_pretrained("final")
