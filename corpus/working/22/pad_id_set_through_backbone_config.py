"""The model keeps the config that the backbone was built from, so it sees the later pad id."""

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
config = AutoConfig.from_pretrained("distilbert/distilgpt2", n_layer=1)
backbone = AutoModel.from_config(config)
model = AutoModelForSequenceClassification.from_config(backbone.config)
backbone.config.pad_token_id = tokenizer.eos_token_id
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0, 1])).loss.backward()
optimizer.step()
