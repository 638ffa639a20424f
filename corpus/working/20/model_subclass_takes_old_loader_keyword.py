"""The model's own constructor takes the keyword that the loader no longer reads."""

import torch
from transformers import GPT2LMHeadModel


class FlaggedModel(GPT2LMHeadModel):
    def __init__(self, config, load_in_8bit=False):
        super().__init__(config)
        self.is_small = load_in_8bit


model = FlaggedModel.from_pretrained("distilbert/distilgpt2", load_in_8bit=False)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
