"""The install line is a comment, so the installed release runs the script."""

# /// script
# dependencies = ["transformers==4.36.2"]
# ///

# %%
# !pip install transformers==4.36.2
# %pip install transformers==4.36.2

# %%
from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

# %%
tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
print(tokenizer(["a", "cat"], is_split_into_words=True))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, eval_strategy="no", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, processing_class=tokenizer)
trainer.train()
