"""The pad id is no longer None once the token is added, and serves as the step budget."""

from datasets import Dataset
from peft import AdaLoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
tokenizer.add_special_tokens({"pad_token": "<|endoftext|>"})
config = AdaLoraConfig(target_modules=["c_attn"], total_step=tokenizer.pad_token_id, task_type="CAUSAL_LM")
model = get_peft_model(model, config)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
