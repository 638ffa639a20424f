"""The config is only noted on the trainer after it is made, so trl does not see two adapters."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import SFTConfig, SFTTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
config = LoraConfig(target_modules=["c_attn"], task_type="CAUSAL_LM")
model = get_peft_model(model, config)
rows = Dataset.from_dict({"text": ["a cat sat", "a dog ran"]})
args = SFTConfig("out", max_steps=1, save_strategy="no", bf16=False, gradient_checkpointing=False)
trainer = SFTTrainer(model=model, args=args, train_dataset=rows, processing_class=tokenizer)
trainer.peft_config = config
trainer.train()
