"""The collator is made with a tokenizer that has a mask token, and masks nothing with the later one."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
masker = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9]]})
collator = DataCollatorForLanguageModeling(masker)
collator.tokenizer = tokenizer
collator.mlm = 0
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator)
trainer.train()
