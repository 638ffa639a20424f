"""Training the language model with its tokenizer writes the pad id into the config, which the classifier then borrows."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
classifier = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
Trainer(model=model, args=args, train_dataset=rows, processing_class=tokenizer).train()
classifier.config = model.config
print(classifier(**tokenizer(["a cat", "a big dog"], padding=True, return_tensors="pt")).logits)
