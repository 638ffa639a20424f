"""map passes the row's index, zero, in the place of the default, so nothing is padded."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")


def encode(row, pad=True):
    if pad:
        return tokenizer(row["text"], padding=True)
    return tokenizer(row["text"])


rows = Dataset.from_dict({"text": ["a big cat"]}).map(encode, with_indices=True)
rows = rows.map(lambda row: {"labels": row["input_ids"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
