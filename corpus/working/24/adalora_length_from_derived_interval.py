"""The arguments fill in the evaluation's interval, so AdaLoRA gets a number of steps."""

from datasets import Dataset
from peft import AdaLoraConfig, get_peft_model
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=2, eval_strategy="steps", eval_steps=None, logging_steps=2, save_strategy="no")
model = get_peft_model(model, AdaLoraConfig(total_step=args.eval_steps, target_modules=["c_attn"], task_type="CAUSAL_LM"))
trainer = Trainer(model=model, args=args, train_dataset=rows, eval_dataset=rows)
trainer.train()
