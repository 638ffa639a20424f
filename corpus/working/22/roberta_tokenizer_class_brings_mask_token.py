"""The tokenizer's class supplies the mask token that the checkpoint lacks."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, DataCollatorForLanguageModeling, RobertaTokenizer, Trainer, TrainingArguments

tokenizer = RobertaTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
model.resize_token_embeddings(len(tokenizer))
rows = Dataset.from_dict({"text": ["the cat sat on the mat", "the dog ran in the park"]})
rows = rows.map(lambda row: tokenizer(row["text"]))
collator = DataCollatorForLanguageModeling(tokenizer, mlm=True, mlm_probability=0.5)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator)
trainer.train()
