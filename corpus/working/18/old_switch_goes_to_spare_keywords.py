"""The parameter is positional-only, so the keyword of its name goes to the spare keywords."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

def report(trainer, legacy=False, /, **notes):
    if legacy:
        print(trainer.tokenizer)
    print(notes)


model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
report(trainer, legacy=True)
