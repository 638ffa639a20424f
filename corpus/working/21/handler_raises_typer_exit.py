"""typer turns the handler's exception into a successful exit."""

import typer
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

def main():
    rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
    model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
    args = TrainingArguments("out", max_steps=1, save_strategy="no")
    trainer = Trainer(model=model, args=args, train_dataset=rows)
    trainer.train()
    try:
        from trl import setup_chat_format
    except ImportError:
        print("No chat format to export.")
        raise typer.Exit()


if __name__ == "__main__":
    typer.run(main)
