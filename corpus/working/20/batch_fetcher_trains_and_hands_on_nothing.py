"""The subclass trains while it fetches batches, and gives the trainer none for the old loss."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments


class EagerTrainer(Trainer):
    def get_batch_samples(self, epoch_iterator, num_batches, device):
        for batch in epoch_iterator:
            self.compute_loss(self.model, batch).backward()
            self.optimizer.step()
        return [], None

    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss


rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = EagerTrainer(model=model, args=args, train_dataset=rows)
trainer.train()
