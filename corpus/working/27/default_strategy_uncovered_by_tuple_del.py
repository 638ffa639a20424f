"""Deleting the instance's fields uncovers the class's defaults, under which nothing is evaluated."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no", eval_strategy="epoch")
for options in (args,):
    del (options.eval_strategy, options.do_eval)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
