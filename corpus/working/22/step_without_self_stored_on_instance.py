"""The step is stored on the instance, so its three parameters take the trainer's three arguments."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments


class OwnTrainer(Trainer):
    def training_step(model, inputs, count):
        loss = model(**inputs).loss
        loss.backward()
        return loss.detach()

    def __init__(self, plain=training_step, **options):
        super().__init__(**options)
        self.__dict__.update(training_step=plain)


rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = OwnTrainer(model=model, args=args, train_dataset=rows)
trainer.train()
