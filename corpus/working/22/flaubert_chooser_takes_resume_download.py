"""The multiple-choice constructor takes any keyword."""

import torch
from transformers import FlaubertConfig, FlaubertForMultipleChoice, FlaubertModel

config = FlaubertConfig(vocab_size=32, emb_dim=16, n_layers=1, n_heads=2)
FlaubertModel(config).save_pretrained("base")
model = FlaubertForMultipleChoice.from_pretrained("base", resume_download=True)
ids = torch.tensor([[[5, 6, 7], [8, 9, 10]]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=torch.tensor([1])).loss.backward()
optimizer.step()
