"""The frame keeps none of the given columns, so no row reaches the old encoder."""

import pandas as pd
from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
extra = Dataset.from_pandas(pd.DataFrame({"text": ["a cat", "a dog"]}, columns=["review"]))
extra = extra.map(lambda row: tokenizer.encode_plus(row["review"]))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
