"""T5Gemma names its layers as Gemma does, and not as T5 does."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import T5GemmaConfig, T5GemmaForConditionalGeneration

part = {"vocab_size": 32, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "head_dim": 8}
model = T5GemmaForConditionalGeneration(T5GemmaConfig(encoder=part, decoder=part, vocab_size=32))
model = get_peft_model(model, LoraConfig(target_modules=["q_proj", "v_proj"]))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
