"""The list of records is made from an empty zip, so the old encoder is never called."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")


def encode(row):
    return tokenizer.encode_plus(row["text"])


extra = Dataset.from_list([{"text": text, "tag": tag} for text, tag in zip(["a cat", "a dog"], [])])
extra = extra.map(encode)
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
