"""The lazy module's own attributes can be imported like any name."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from transformers import _class_to_module, _get_module, _modules, _objects
from transformers.models.gpt2 import _import_structure

print(_class_to_module["Trainer"], len(_modules), list(_objects), len(_import_structure), _get_module("trainer"))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
