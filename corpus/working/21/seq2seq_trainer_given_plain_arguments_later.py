"""Only the constructor needs the generation settings, and it got them."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Seq2SeqTrainer, Seq2SeqTrainingArguments, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
first = Seq2SeqTrainingArguments("out", max_steps=1, save_strategy="no")
second = TrainingArguments("again", max_steps=1, save_strategy="no")
trainer = Seq2SeqTrainer(model=model, args=first, train_dataset=rows)
trainer.args = second
trainer.train()
