"""A name that is unpacked into twice keeps the second value, whatever the nesting."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

(half, _), half = (True, "gpu"), False
args = TrainingArguments("out", max_steps=1, fp16=half, bf16=True, use_cpu=True, save_strategy="no")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
