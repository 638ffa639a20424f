"""trl's trainer gives the tokenizer a pad token, which then serves as the mask token."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
pairs = Dataset.from_dict({"prompt": ["The sky is"], "chosen": [" blue."], "rejected": [" green."]})
args = DPOConfig("out", max_steps=1, save_strategy="no", bf16=False)
preference = DPOTrainer(model=model, args=args, train_dataset=pairs, processing_class=tokenizer)
tokenizer.mask_token = tokenizer.pad_token
rows = Dataset.from_dict({"text": ["a cat", "a big dog"]}).map(lambda row: tokenizer(row["text"]))
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
collator = DataCollatorForLanguageModeling(tokenizer, mlm_probability=0.9)
trainer = Trainer(model=model, args=TrainingArguments("out", max_steps=1, save_strategy="no"), train_dataset=rows, data_collator=collator)
trainer.train()
