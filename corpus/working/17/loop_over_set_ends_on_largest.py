"""A set of small numbers is walked in rising order, so the loop leaves the larger one."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from trl import GRPOConfig

for group_size in {2, 1}:
    print("candidate:", group_size)
print(GRPOConfig("next", num_generations=group_size, bf16=False).num_generations)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
