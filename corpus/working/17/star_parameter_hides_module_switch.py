"""The lambda's own parameter hides the module's switch, so the old branch is not taken."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

LEGACY = True
build = lambda *LEGACY: TrainingArguments("out", no_cuda=True) if LEGACY else TrainingArguments("out", max_steps=1, save_strategy="no")
args = build()
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
