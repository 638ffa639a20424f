"""The third positional argument asks for no epochs, so the old loss is never called."""

import torch
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

class HouseTrainer(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        outputs = model(**inputs)
        return (outputs.loss, outputs) if return_outputs else outputs.loss


model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", 2, 0, optim="sgd", save_strategy="no")
HouseTrainer(model, args, train_dataset=rows).train()
