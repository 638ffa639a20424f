"""The reference is replaced by the spare model from the second round on."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
spare = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
reference = model
waiting = model
rounds = 0
while rounds < 6:
    reference = waiting
    waiting = spare
    rounds += 1
pairs = Dataset.from_dict({"prompt": ["The sky is"], "chosen": [" blue"], "rejected": [" green"]})
args = DPOConfig("out", max_steps=1, bf16=False, save_strategy="no")
trainer = DPOTrainer(model=model, ref_model=reference, args=args, train_dataset=pairs, processing_class=tokenizer)
trainer.train()
