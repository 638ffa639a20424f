"""The literal underflows to zero and the imaginary zero is false, so the old export is skipped."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

SHARE = 1e-400
PHASE = 0j
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
if SHARE:
    trainer.save_pretrained("final")
if PHASE:
    print(trainer.tokenizer)
