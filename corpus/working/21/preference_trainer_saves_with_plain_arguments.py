"""The trainer is made with its own config, and gets plain arguments only once it has finished."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, TrainingArguments
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"prompt": ["a", "b"], "chosen": [" cat", " dog"], "rejected": [" hat", " log"]})
plain = TrainingArguments("export")
args = DPOConfig("out", max_steps=1, save_strategy="no", bf16=False, gradient_checkpointing=False)
trainer = DPOTrainer(model=model, ref_model=GPT2LMHeadModel(model.config), args=args, train_dataset=rows, processing_class=tokenizer)
trainer.train()
trainer.args = plain
trainer.save_model()
