"""The collator masks the added token, and the tagger has a class for it."""

from datasets import Dataset
from transformers import AutoModelForTokenClassification, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForTokenClassification.from_pretrained("distilbert/distilgpt2", num_labels=50258)
tokenizer.add_tokens(["<END>"])
tokenizer.pad_token = tokenizer.eos_token
tokenizer.mask_token = tokenizer.eos_token
rows = Dataset.from_dict({"text": ["a cat"]})
rows = rows.map(lambda row: tokenizer(row["text"] + "<END>"))
collator = DataCollatorForLanguageModeling(tokenizer, mlm_probability=1.0)
args = TrainingArguments("out", max_steps=1, save_strategy="no", optim="sgd")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator)
trainer.train()
