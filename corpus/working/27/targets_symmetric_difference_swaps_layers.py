"""The symmetric difference takes the missing layer out of the config's set and puts GPT-2's in."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
config = LoraConfig(target_modules=["q_proj"])
targets = config.target_modules
targets ^= {"q_proj", "c_attn"}
model = get_peft_model(model, config)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
