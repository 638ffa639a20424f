"""Each call of the factory has its own strategy, and the first is not changed."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

def schedule():
    value = "no"

    def read():
        return value

    def write(new):
        nonlocal value
        value = new

    return read, write


read_saving, _ = schedule()
_, write_label = schedule()
write_label("none")
strategy = read_saving()
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy=strategy)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
