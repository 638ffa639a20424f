"""The walrus in the generator binds the model in the module."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
found = any((model := GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=width, n_head=2))) for width in map(int, "8 16".split()))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, processing_class=tokenizer if not found else None)
trainer.train()
