"""Adding lists appends one marked row, which the only step does not draw."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
rows = Dataset.from_dict({"text": ["a cat", "a dog", "a cow", "a hen"]})
rows = rows.map(lambda batch: tokenizer(batch["text"] + ["<END>"]), batched=True, remove_columns=["text"])
rows = rows.map(lambda row: {"labels": row["input_ids"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no", per_device_train_batch_size=1)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
