"""The plural setter of the separator takes an id, and the mask token is copied from the separator."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
tokenizer.sep_token_ids = model.config.eos_token_id
tokenizer.mask_token = tokenizer.sep_token
rows = Dataset.from_dict({"text": ["a cat sat here", "a big dog"]}).map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=DataCollatorForLanguageModeling(tokenizer, mlm_probability=0.9))
trainer.train()
