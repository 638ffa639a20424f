"""Deleting the field uncovers the class's None, so peft picks GPT-2's own layer."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
config = LoraConfig(target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM")
del config.target_modules
model = get_peft_model(model, config)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
