"""Setting the pad id also sets the pad token, which then serves as the mask token."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token_id = tokenizer.eos_token_id
tokenizer.mask_token = tokenizer.pad_token
rows = Dataset.from_dict({"text": ["a cat sat on the mat", "a dog"]}).map(lambda row: tokenizer(row["text"]))
collator = DataCollatorForLanguageModeling(tokenizer, mlm_probability=0.9)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator)
trainer.train()
