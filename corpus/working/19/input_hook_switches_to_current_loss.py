"""Preparing the first batch points compute_loss at the current method."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

class WarmTrainer(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss

    def _prepare_inputs(self, inputs):
        self.compute_loss = super().compute_loss
        return super()._prepare_inputs(inputs)


model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = WarmTrainer(model=model, args=args, train_dataset=rows)
trainer.train()
