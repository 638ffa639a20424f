"""Bytes hold numbers and runs of bytes, so both tests pass and the old export is skipped."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

FORMATS = b"sp"
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
if 115 not in FORMATS:
    trainer.save_pretrained("final")
if b"sp" not in FORMATS:
    print(trainer.tokenizer)
