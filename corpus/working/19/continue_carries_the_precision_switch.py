"""The branch that continues turns both half precisions off."""

import os

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

half = True
for device in ["/no/such/card"]:
    if not os.path.exists(device):
        half = False
        continue
    print("found", device)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, fp16=half, bf16=half, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
