"""A yield in the inner function's default belongs to the outer one, whose body so never runs."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

def export():
    print(TrainingArguments("export", evaluation_strategy="no"))

    def finish(reply=(yield)):
        return reply


model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
export()
