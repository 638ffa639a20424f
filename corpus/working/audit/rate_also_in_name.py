"""The text rate names the run that trains, and is the rate only of arguments that are not used."""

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
RATE = "1e-4"
unused = TrainingArguments("out", learning_rate=RATE)
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no", run_name=RATE)
Trainer(model, args, DataCollatorForLanguageModeling(tokenizer, mlm=False), rows).train()
