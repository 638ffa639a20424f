"""The suffix is added to the bias mode before peft reads it."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
config = LoraConfig(bias="lora", target_modules=["c_attn"], task_type="CAUSAL_LM")
config.bias += "_only"
model = get_peft_model(model, config)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
