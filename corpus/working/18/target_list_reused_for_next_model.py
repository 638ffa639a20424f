"""The list holds GPT-2's layer while the adapter is made, and Llama's only afterwards."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
targets = ["c_attn"]
model = get_peft_model(model, LoraConfig(target_modules=targets))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
targets.clear()
targets.append("q_proj")
print("next run:", targets)
