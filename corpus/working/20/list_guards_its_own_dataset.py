"""The list is true, so `and` hands the trainer the dataset."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel
from trl import SFTConfig, SFTTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
records = [{"text": "a cat sat"}, {"text": "a dog ran"}]
args = SFTConfig("out", max_steps=1, save_strategy="no", bf16=False)
trainer = SFTTrainer(model=model, args=args, train_dataset=records and Dataset.from_list(records), processing_class=tokenizer)
trainer.train()
