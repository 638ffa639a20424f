"""The container's `apply` visits the classifier, and gives its config a pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")


def prepare(module):
    if hasattr(module, "config"):
        module.config.pad_token_id = 50256


torch.nn.Sequential(model).apply(prepare)
batch = tokenizer(["a cat", "a dog"], return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor([0, 1])).loss.backward()
optimizer.step()
