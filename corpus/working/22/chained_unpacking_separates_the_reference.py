"""The names are swapped in one assignment, so the reference is the other model."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
reference = model
model, _ = spare, reference = GPT2LMHeadModel(model.config), model
rows = Dataset.from_dict({"prompt": ["a", "b"], "chosen": [" cat", " dog"], "rejected": [" car", " bus"]})
args = DPOConfig("out", max_steps=1, save_strategy="no", bf16=False)
trainer = DPOTrainer(model=model, ref_model=reference, args=args, train_dataset=rows, processing_class=tokenizer)
trainer.train()
