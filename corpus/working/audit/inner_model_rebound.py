"""The name is bound again to the model inside the wrapper, which is no PeftModel."""

from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import SFTConfig, SFTTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["the cat sat", "the dog ran"]})
config = LoraConfig(target_modules=["c_attn"])
get_peft_model(model, config).print_trainable_parameters()
model = model.to("cpu")
SFTTrainer(
    model,
    SFTConfig("out", max_steps=1, optim="sgd", save_strategy="no", bf16=False),
    train_dataset=rows,
    processing_class=tokenizer,
    peft_config=config,
).train()
