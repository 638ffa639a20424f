"""The config turns the list into a set of its own, so the later change does not reach it."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
recipe = {"targets": ["c_attn"]}
config = LoraConfig(target_modules=recipe["targets"])
recipe["targets"][0] = "q_proj"
model = get_peft_model(model, config)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
