"""The logging config's factory gives the module, and its properties put the old name on it."""

import logging.config
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

logging.config.dictConfig({
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"compat": {"()": "importlib.import_module", "name": "datasets", ".": {"set_caching_enabled": print}}},
})
from datasets import set_caching_enabled
set_caching_enabled(False)
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
