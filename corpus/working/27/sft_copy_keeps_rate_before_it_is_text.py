"""SFTTrainer copies plain arguments, so the text written afterwards never reaches the optimizer."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainingArguments
from trl import SFTTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat sat", "a dog ran"]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = SFTTrainer(model=model, args=args, train_dataset=rows, processing_class=tokenizer)
args.learning_rate = "1e-4"
trainer.train()
