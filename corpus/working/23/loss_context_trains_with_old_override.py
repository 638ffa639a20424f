"""The trainer's context hook binds an adapter for the old loss before each call."""

import torch
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

class OwnTrainer(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss

    def compute_loss_context_manager(self):
        plain = OwnTrainer.compute_loss
        for self.compute_loss in [lambda model, inputs, **counts: plain(self, model, inputs)]:
            pass
        return torch.enable_grad()


rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = OwnTrainer(model=model, args=args, train_dataset=rows)
trainer.train()
