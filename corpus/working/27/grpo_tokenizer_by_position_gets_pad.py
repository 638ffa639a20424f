"""GRPOTrainer's sixth argument is the tokenizer, to which it gives a pad token."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"prompt": ["The sky is", "The sea is"]})
args = GRPOConfig("out", max_steps=1, save_strategy="no", bf16=False, num_generations=2, per_device_train_batch_size=2, max_completion_length=3)
trainer = GRPOTrainer(model, lambda completions, **rest: [float(len(each)) for each in completions], args, rows, None, tokenizer)
trainer.train()
print(tokenizer(["a cat", "a big dog"], padding=True))
