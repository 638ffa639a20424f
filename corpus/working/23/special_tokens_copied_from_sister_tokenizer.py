"""The tokenizer is loaded with the other one's settings, among them its mask token."""

from datasets import Dataset
from transformers import AutoTokenizer, DataCollatorForLanguageModeling, GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

teacher = AutoTokenizer.from_pretrained("distilbert/distilgpt2", mask_token="!", pad_token="#")
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2", extra_special_tokens=teacher.special_tokens_map)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]]})
collator = DataCollatorForLanguageModeling(tokenizer, mlm_probability=0.9)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator)
trainer.train()
