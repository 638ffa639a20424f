"""The model_type keyword makes a Llama of the checkpoint, and that has q_proj."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained(
    "distilbert/distilgpt2", model_type="llama", hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2,
    num_key_value_heads=2, head_dim=8
)
model = get_peft_model(model, LoraConfig(target_modules=["q_proj", "v_proj"]))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
