"""peft fills in the first config's layers, which the second config then takes over."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
first = LoraConfig()
get_peft_model(AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2"), first)
model = get_peft_model(model, LoraConfig(target_modules=first.target_modules or ["q_proj"]))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
