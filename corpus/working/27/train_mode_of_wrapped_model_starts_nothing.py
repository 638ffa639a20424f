"""train() only sets the mode of the trainer's model, so the old loss is called by the script alone."""

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

class Plain(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Plain(model=model, args=args, train_dataset=rows)
trainer.model_wrapped.train()
ids = torch.tensor([[5, 6, 7]])
weight = model.lm_head.weight
(slope,) = torch.autograd.grad(model(ids, labels=ids).loss, [weight])
weight.data -= 1e-4 * slope
