"""The trainer gets the model inside the wrapper, which is no PeftModel."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel
from trl import SFTConfig, SFTTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
config = LoraConfig(target_modules=["c_attn"])
model = get_peft_model(model, config)
model.print_trainable_parameters()
model = model.get_submodule("base_model.model")
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
args = SFTConfig("out", max_steps=1, optim="sgd", save_strategy="no", bf16=False)
SFTTrainer(model, args, train_dataset=rows, processing_class=tokenizer, peft_config=config).train()
