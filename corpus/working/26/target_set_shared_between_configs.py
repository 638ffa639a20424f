"""Both configs hold one set, so the layer added through the first is the second's too."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
first = LoraConfig(target_modules=["q_proj"])
second = LoraConfig(target_modules=first.target_modules)
first.target_modules.add("c_attn")
model = get_peft_model(model, second)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
