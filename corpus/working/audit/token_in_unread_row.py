"""The one step does not reach the row with the new token."""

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
rows = Dataset.from_dict(tokenizer(["<plant> grows", "a cat", "a dog", "a cow"])).select([1, 2])
Trainer(
    model,
    TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no"),
    DataCollatorForLanguageModeling(tokenizer, mlm=False),
    rows,
).train()
