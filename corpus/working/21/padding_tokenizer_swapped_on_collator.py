"""The collator is given a tokenizer with a pad token before it pads anything."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
padder = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
padder.pad_token = padder.eos_token
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9]]})
collator = DataCollatorForLanguageModeling(tokenizer, mlm=False)
collator.tokenizer = padder
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator)
trainer.train()
