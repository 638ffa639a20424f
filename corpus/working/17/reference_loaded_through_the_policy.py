"""from_pretrained called on the policy loads another model."""

from datasets import Dataset
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel
from trl import DPOConfig, DPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
model.save_pretrained("start")
reference = model.from_pretrained("start")
rows = Dataset.from_dict({"prompt": ["The sky is"], "chosen": [" blue"], "rejected": [" loud"]})
args = DPOConfig("out", max_steps=1, optim="sgd", save_strategy="no", bf16=False)
DPOTrainer(model, reference, args=args, train_dataset=rows, processing_class=tokenizer).train()
