"""One del statement with a bracketed target takes both old keys out."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

settings = {"max_steps": 1, "save_strategy": "no", "evaluation_strategy": "no", "no_cuda": True}
del [settings["evaluation_strategy"], settings["no_cuda"]]
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", **settings)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
