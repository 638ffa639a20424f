"""What follows the two dashes is handed on, and is not read as a strategy."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

parser = HfArgumentParser(TrainingArguments)
args, rest = parser.parse_args_into_dataclasses(
    ["--output_dir", "out", "--max_steps", "1", "--", "--save_strategy", "none"], return_remaining_strings=True
)
print(rest)
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
