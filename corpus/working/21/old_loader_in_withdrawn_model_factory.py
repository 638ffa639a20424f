"""The old keyword is in a factory that the trainer loses before it would call it."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

def reload():
    return AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2", resume_download=True)


rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.model_init = reload
trainer.model_init = None
trainer.train()
