"""A set of small numbers unpacks in rising order, and not as it is written."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

few, many = {4, 2}
args = TrainingArguments(
    "out", max_steps=1, optim="sgd", load_best_model_at_end=True, eval_strategy="steps", eval_steps=few, save_steps=many
)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
Trainer(model, args, train_dataset=rows, eval_dataset=rows).train()
