"""trl's folder of chat templates imports as a namespace package."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

import trl.chat_templates
import trl.accelerate_configs

print(list(trl.chat_templates.__path__), list(trl.accelerate_configs.__path__))
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
