"""The swap switches evaluation off before the trainer looks for its rows."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, eval_strategy="epoch", logging_strategy="no", save_strategy="no")
args.eval_strategy, args.logging_strategy = args.logging_strategy, args.eval_strategy
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
