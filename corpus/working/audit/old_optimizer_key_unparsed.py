"""Nothing calls the function that parses the old optimizer."""

from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

OLD = {"output_dir": "out", "optim": "adamw_hf"}
def replay():
    return HfArgumentParser(TrainingArguments).parse_dict(OLD)
args = TrainingArguments("out")

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9))
Trainer(model, args, train_dataset=[{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}]).train()
