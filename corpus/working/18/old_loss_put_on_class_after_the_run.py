"""The class has the current loss while it trains, and gets the outdated one later."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

class Weighted(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False, num_items_in_batch=None):
        return 0.5 * model(**inputs).loss


model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Weighted(model=model, args=args, train_dataset=rows)
trainer.train()


def compute_loss(self, model, inputs, return_outputs=False):
    return model(**inputs).loss


Weighted.compute_loss = compute_loss
