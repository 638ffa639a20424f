"""The subclass runs each epoch itself, and calls its step in the old way."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

class SimpleTrainer(Trainer):
    def training_step(self, model, inputs):
        return super().training_step(model, inputs)

    def _run_epoch(self, model, train_dataloader, **others):
        self.current_gradient_accumulation_steps = 1
        for batch in train_dataloader:
            self.training_step(model, batch)
            self.optimizer.step()
            self.state.global_step += 1


model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = SimpleTrainer(model=model, args=args, train_dataset=rows)
trainer.train()
