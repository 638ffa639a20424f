"""The processing module holds the package, through which the model's module is found."""

import transformers
from datasets import Dataset
from transformers import GPT2Config, Trainer, TrainingArguments

gpt2 = transformers.processing_utils.transformers_module.models.gpt2.modeling_gpt2
model = gpt2.GPT2LMHeadModel(GPT2Config(n_layer=1, n_head=1, n_embd=8, vocab_size=16))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
