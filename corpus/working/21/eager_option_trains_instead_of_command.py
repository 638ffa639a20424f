"""The option's callback trains and ends the command before its body starts."""

import click
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

def smoke_test(context, option, value):
    rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
    model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
    args = TrainingArguments("out", max_steps=1, save_strategy="no")
    trainer = Trainer(model=model, args=args, train_dataset=rows)
    trainer.train()
    context.exit(0)


@click.command()
@click.option("--smoke", default=1, is_eager=True, callback=smoke_test)
def main(smoke):
    TrainingArguments("full", evaluation_strategy="epoch")


if __name__ == "__main__":
    main()
