"""A default value in the class body binds the old method's name to the current one."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments


class OwnTrainer(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss

    def current(self, model, inputs, return_outputs=False, num_items_in_batch=None):
        return model(**inputs).loss

    def score(self, model, inputs, loss=(compute_loss := current)):
        return loss(self, model, inputs)


rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = OwnTrainer(model=model, args=args, train_dataset=rows)
trainer.train()
