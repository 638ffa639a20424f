"""map hands the function a keyword that overrules its default."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")


def encode(row, legacy=True):
    if legacy:
        return tokenizer.encode_plus(row["text"])
    return tokenizer(row["text"])


rows = Dataset.from_dict({"text": ["a cat", "a dog"]}).map(encode, fn_kwargs={"legacy": False})
rows = rows.map(lambda row: {"labels": row["input_ids"]})
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
