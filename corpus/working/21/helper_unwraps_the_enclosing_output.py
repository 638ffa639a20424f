"""The inner function replaces the output with its logits before the loss."""

import torch
from transformers import AutoModelForSequenceClassification

def train():
    model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2", num_labels=2)
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
    output = model(input_ids=torch.tensor([[5, 6, 7]]))

    def unwrap():
        nonlocal output
        output = output.logits

    unwrap()
    torch.nn.functional.cross_entropy(output, torch.tensor([1])).backward()
    optimizer.step()


train()
