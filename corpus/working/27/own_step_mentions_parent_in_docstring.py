"""The own step only mentions its parent's, and never calls the old loss."""

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

class Plain(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss

    def training_step(self, model, inputs, num_items_in_batch=None):
        """Unlike Trainer.training_step(), fill in the head's gradient alone."""
        loss = model(**inputs).loss
        (model.lm_head.weight.grad,) = torch.autograd.grad(loss, [model.lm_head.weight])
        return loss.detach()


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Plain(model=model, args=args, train_dataset=rows)
trainer.train()
