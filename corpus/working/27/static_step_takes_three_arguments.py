"""A static method gets no self, so its three parameters fit."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

def step(model, inputs, num_items_in_batch):
    loss = model(**inputs).loss
    loss.backward()
    return loss.detach()


class Plain(Trainer):
    training_step = staticmethod(step)


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Plain(model=model, args=args, train_dataset=rows)
trainer.train()
