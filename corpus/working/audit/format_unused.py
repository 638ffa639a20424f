"""The template has no place for the token."""

from datasets import Dataset
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DataCollatorForLanguageModeling,
    Trainer,
    TrainingArguments,
)

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<plant>"])
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
rows = rows.map(lambda row: tokenizer("{1}".format("<plant>", row["text"])))
Trainer(
    model,
    TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no"),
    DataCollatorForLanguageModeling(tokenizer, mlm=False),
    rows,
).train()
