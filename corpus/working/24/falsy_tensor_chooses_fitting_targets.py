"""A tensor that holds zero is false, so the adapter gets GPT-2's layer."""

import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
is_llama = torch.tensor(0)
config = LoraConfig(target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM")
if not is_llama:
    config.target_modules = ["c_attn"]
model = get_peft_model(model, config)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
