"""The comprehension's target is an attribute of the trainer, which so has a tokenizer."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
[None for trainer.tokenizer in [tokenizer]]
print(trainer.tokenizer.eos_token)
