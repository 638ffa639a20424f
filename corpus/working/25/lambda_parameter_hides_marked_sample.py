"""The lambda's parameter holds the rows' texts, and not the marked sample of the same name."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
tokenizer.pad_token = tokenizer.eos_token
text = "a cat<END>"
rows = Dataset.from_dict({"text": ["a cat", "a dog"]}).map(lambda text: tokenizer(text), input_columns="text")
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=DataCollatorForLanguageModeling(tokenizer, mlm=False))
trainer.train()
print(text)
