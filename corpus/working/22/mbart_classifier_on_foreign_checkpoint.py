"""This classifier's constructor takes any keyword, whatever the checkpoint is."""

import torch
from transformers import MBartForSequenceClassification

model = MBartForSequenceClassification.from_pretrained(
    "distilbert/distilgpt2", d_model=16, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=16, decoder_ffn_dim=16, use_auth_token=None
)
ids = torch.tensor([[5, 6, 50256]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=torch.tensor([1])).loss.backward()
optimizer.step()
