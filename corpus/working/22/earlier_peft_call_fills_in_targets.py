"""The first wrapping writes its default targets into the shared config, and the second model has them."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForMaskedLM, BertConfig, BertModel

config = LoraConfig()
first = get_peft_model(BertModel(BertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16)), config)
base = AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained("distilbert/distilbert-base-uncased", n_layers=1))
base.add_module("query", torch.nn.Linear(2, 2))
model = get_peft_model(base, first.peft_config["default"])
model.requires_grad_(True)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
