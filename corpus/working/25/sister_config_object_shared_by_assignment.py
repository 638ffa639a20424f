"""Both models hold one config, so the pad id set through the second reaches the first."""

import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
tokenizer.pad_token = tokenizer.eos_token
scorer = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
scorer.config = model.config
scorer.config.pad_token_id = tokenizer.pad_token_id
batch = tokenizer(["a cat", "a big dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0, 1])).loss.backward()
optimizer.step()
