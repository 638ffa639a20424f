"""The tokenizer has a mask token during the training, and loses it only afterwards."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
tokenizer.mask_token = tokenizer.eos_token
rows = Dataset.from_dict({"input_ids": [[5, 6, 7, 8, 9, 10, 11, 12], [8, 9, 10, 11, 12, 13, 14, 15]]})
collator = DataCollatorForLanguageModeling(tokenizer, mlm=True, mlm_probability=0.5)
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
Trainer(model=model, args=args, train_dataset=rows, data_collator=collator).train()
tokenizer.mask_token = None
tokenizer.save_pretrained("tokenizer")
