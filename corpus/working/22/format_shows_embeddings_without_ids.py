"""The format hides the ids, and the model trains on ready embeddings."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "inputs_embeds": [[[0.1] * 768] * 2] * 2, "labels": [[5, 6], [7, 8]]})
rows = rows.map(lambda row: tokenizer(row["text"] + "<END>"))
rows.set_format("torch", columns=["inputs_embeds", "labels"])
args = TrainingArguments("out", max_steps=1, save_strategy="no", remove_unused_columns=False)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
