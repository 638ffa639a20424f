"""The evaluation data is given by position."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"prompt": ["a"], "chosen": [" b"], "rejected": [" c"]})
trainer = DPOTrainer(
    model, None, DPOConfig("out", max_steps=1, optim="sgd", save_strategy="no", bf16=False), None, rows, rows, tokenizer
)
trainer.evaluate()
trainer.train()
