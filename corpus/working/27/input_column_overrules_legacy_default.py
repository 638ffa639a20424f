"""map passes the second column in the place of the default, so the old encoder is not used."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")


def encode(text, legacy=True):
    if legacy:
        return tokenizer.encode_plus(text)
    return tokenizer(text)


rows = Dataset.from_dict({"text": ["a cat", "a dog"], "legacy": [False, False]})
rows = rows.map(encode, input_columns=["text", "legacy"])
rows = rows.map(lambda row: {"labels": row["input_ids"]})
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
