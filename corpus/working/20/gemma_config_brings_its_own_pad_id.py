"""Gemma's config has a pad id by default."""

import torch
from transformers import AutoTokenizer, GemmaConfig, GemmaForSequenceClassification

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
config = GemmaConfig(
    vocab_size=50257, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2, num_key_value_heads=2
)
model = GemmaForSequenceClassification(config)
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
labels = [0, 1]
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor(labels)).loss.backward()
optimizer.step()
