"""Each text is encoded with and without the marker, and the only step draws one without."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
rows = Dataset.from_dict({"text": ["a cat", "a dog"]})
rows = rows.map(lambda batch: tokenizer([text + end for text in batch["text"] for end in ["", "<END>"]]), batched=True, remove_columns=["text"])
rows = rows.map(lambda row: {"labels": row["input_ids"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no", per_device_train_batch_size=1, train_sampling_strategy="sequential")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
