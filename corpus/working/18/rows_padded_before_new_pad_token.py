"""The rows were padded with the EOS token by the time the new pad token is added."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
rows = Dataset.from_dict({"text": ["one two", "three"]})
rows = rows.map(lambda row: tokenizer(row["text"], padding="max_length", truncation=True, max_length=16), batched=True)
tokenizer.add_special_tokens({"pad_token": "[PAD]"})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
collator = DataCollatorForLanguageModeling(tokenizer, mlm=False)
Trainer(model=model, args=args, train_dataset=rows, data_collator=collator).train()
