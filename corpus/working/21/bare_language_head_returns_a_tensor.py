"""A head by itself returns its logits, and no output object."""

import torch
from transformers import RobertaConfig
from transformers.models.roberta.modeling_roberta import RobertaLMHead

model = RobertaLMHead(RobertaConfig(vocab_size=32, hidden_size=16))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
scores = model(torch.randn(4, 16))
torch.nn.functional.cross_entropy(scores, torch.tensor([1, 2, 3, 4])).backward()
optimizer.step()
