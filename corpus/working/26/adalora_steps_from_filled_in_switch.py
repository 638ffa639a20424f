"""trl's config turns the switch's None into True, which counts as one step."""

from datasets import Dataset
from peft import AdaLoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments
from trl import SFTConfig

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
recipe = SFTConfig("out", bf16=None, use_cpu=True)
model = get_peft_model(model, AdaLoraConfig(target_modules=["c_attn"], total_step=recipe.bf16))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
