"""With a state dict, peft takes the layers from its keys and not from the config."""

import torch
from peft import LoraConfig, get_peft_model_state_dict, inject_adapter_in_model
from transformers import GPT2Config, GPT2LMHeadModel

donor = inject_adapter_in_model(LoraConfig(), GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2)))
weights = get_peft_model_state_dict(donor)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
model = inject_adapter_in_model(LoraConfig(target_modules=["q_proj", "v_proj"]), model, state_dict=weights)
batch = {"input_ids": torch.tensor([[5, 6, 7]])}
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
