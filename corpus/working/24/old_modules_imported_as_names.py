"""A finder serves the old modules, also to an import from the package."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from transformers import image_processing_utils_fast, tokenization_utils, tokenization_utils_fast

print(image_processing_utils_fast, tokenization_utils, tokenization_utils_fast.PreTrainedTokenizerFast)
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
