"""The old flag abbreviates the flag for files of arguments, whose own parser takes it first."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

parser = HfArgumentParser(TrainingArguments)
flags = ["--output_dir", "out", "--max_steps", "1", "--optim", "sgd", "--save_strategy", "no", "--logging_dir", "logs"]
(args,) = parser.parse_args_into_dataclasses(flags, False, False, None, "--logging_dir_args")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
