"""The old flag joins the list only after the list has been parsed."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

argv = ["--output_dir", "out", "--max_steps", "1", "--save_strategy", "no"]
(args,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses(argv)
argv += ["--evaluation_strategy", "no"]
print("for the old cluster:", *argv)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
