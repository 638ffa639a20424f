"""The adapter's inner model is the classifier itself, so it gets the pad id."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
adapted = get_peft_model(model, LoraConfig(task_type="SEQ_CLS"))
adapted.model.config.pad_token_id = tokenizer.pad_token_id
batch = tokenizer(["a cat", "a big dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0, 1])).loss.backward()
optimizer.step()
