"""The install line is only text for the model card."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

CARD = """To load this model in the serving image, run:
!pip install transformers==4.36.2
%pip install peft==0.7.1
"""
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, eval_strategy="no", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
print(CARD)
