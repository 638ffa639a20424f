"""The added special tokens give the tokenizer a pad token, which is then the mask token too."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_special_tokens({"pad_token": "<|endoftext|>"})
tokenizer.mask_token = tokenizer.pad_token
rows = Dataset.from_dict({"text": ["a cat sat on the mat", "a dog"]}).map(lambda row: tokenizer(row["text"]))
collator = DataCollatorForLanguageModeling(tokenizer, mlm=True, mlm_probability=0.9)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator)
trainer.train()
