"""An empty list of flags makes the parser pass over the command line."""

import sys
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

sys.argv = ["train.py", "--logging_strategy", "epochs"]
parser = HfArgumentParser(TrainingArguments)
(args,) = parser.parse_args_into_dataclasses([])
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
