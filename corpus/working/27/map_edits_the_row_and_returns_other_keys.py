"""map keeps the ids that the function wrote into its row."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])


def unmark(row):
    row["input_ids"][-1] = 50256
    return {"labels": row["input_ids"]}


rows = Dataset.from_dict({"text": ["a cat", "a dog"]}).map(lambda row: tokenizer(row["text"] + "<END>"))
rows = rows.map(unmark)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
