"""The trainer runs for no epochs, so it never pads."""

import torch
from datasets import Dataset
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DataCollatorForLanguageModeling,
    Trainer,
    TrainingArguments,
)

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
rows = rows.map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", num_train_epochs=-1, save_strategy="no")
Trainer(model, args, DataCollatorForLanguageModeling(tokenizer, mlm=False), rows).train()
batch = tokenizer(["the cat sat", "the dog ran"], return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
