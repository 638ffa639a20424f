"""The trainer cuts each row before the new token."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import SFTConfig, SFTTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<plant>"])
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
rows = rows.map(lambda row: tokenizer(row["text"] + " in the <plant>"))
SFTTrainer(
    model,
    SFTConfig("out", max_steps=1, optim="sgd", save_strategy="no", max_length=3, bf16=False),
    train_dataset=rows,
    processing_class=tokenizer,
).train()
