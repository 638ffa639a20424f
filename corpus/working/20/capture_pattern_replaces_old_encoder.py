"""The capture pattern binds the name of the old encoder to the current one."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")


def encode(row):
    return tokenizer.encode_plus(row["text"])


match [lambda row: tokenizer(row["text"])]:
    case [encode]:
        print("using the current encoder")
rows = Dataset.from_dict({"text": ["a cat", "a dog"]}).map(encode)
rows = rows.add_column("labels", list(rows["input_ids"]))
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
