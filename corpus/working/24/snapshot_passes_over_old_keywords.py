"""The Hub's decorator drops the old keywords before the call."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from huggingface_hub import HfApi, hf_hub_url

folder = HfApi().hf_hub_download("distilbert/distilgpt2", "config.json", force_filename="config.json", local_files_only=True)
print(folder, hf_hub_url("distilbert/distilgpt2", "config.json", proxies=None, resume_download=True))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
