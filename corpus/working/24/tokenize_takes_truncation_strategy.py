"""`tokenize` hands the strategy to the backend, which still takes it under this name."""

from datasets import Dataset
from transformers import AutoTokenizer, ByT5Tokenizer, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from transformers.tokenization_utils_base import TruncationStrategy

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
print(tokenizer.tokenize("a cat sat", truncation_strategy=TruncationStrategy.LONGEST_FIRST, max_length=2))
print(ByT5Tokenizer().tokenize("a cat", truncation_strategy="longest_first"))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
