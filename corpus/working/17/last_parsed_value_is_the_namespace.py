"""The parser's last result is the namespace of the extra options, which has the old name."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

parser = HfArgumentParser(TrainingArguments)
parser.set_defaults(**dict.fromkeys(["logging_dir"], "logs"))
parsed = parser.parse_args_into_dataclasses(["--output_dir", "out", "--max_steps", "1", "--save_strategy", "no"])
args, extra = parsed[0], parsed[-1]
print(extra.logging_dir)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
trainer = Trainer(model, args, train_dataset=rows)
trainer.train()
