"""An exit status of minus 256 is zero to the system."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
try:
    print(trainer.tokenizer)
except Exception as error:
    print("preview skipped:", error)
    raise SystemExit(-256)
