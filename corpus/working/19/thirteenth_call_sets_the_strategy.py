"""The last of fourteen calls leaves a valid strategy."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

def choose(name):
    global strategy
    strategy = name


choose("step")
choose("none")
choose("epochs")
choose("step")
choose("none")
choose("epochs")
choose("step")
choose("none")
choose("epochs")
choose("step")
choose("none")
choose("epochs")
choose("step")
choose("no")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy=strategy)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
