"""The arguments with the text rate are made in the same statement, and never used."""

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
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
rows = rows.map(lambda row: tokenizer(row["text"]))
good, bad = (
    TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no"),
    TrainingArguments("out", learning_rate="1e-4"),
)
Trainer(model, good, DataCollatorForLanguageModeling(tokenizer, mlm=False), rows).train()
