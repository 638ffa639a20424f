"""The second map encodes the plain text over the first map's ids, so the added token never reaches the model."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
tokenizer.add_tokens(["<|user|>"])
rows = Dataset.from_dict({"text": ["one two three", "four five six"]})
rows = rows.map(lambda row: tokenizer("<|user|>" + row["text"]))
rows = rows.map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
collator = DataCollatorForLanguageModeling(tokenizer, mlm=False)
Trainer(model=model, args=args, train_dataset=rows, data_collator=collator).train()
