"""The auto class maps Qwen2-Audio to a sequence-to-sequence model, unlike Qwen2."""

import torch
from transformers import AutoModelForSeq2SeqLM
from transformers import Qwen2AudioConfig

text = {"model_type": "qwen2", "vocab_size": 32, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 2}
audio = {"d_model": 16, "encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 16}
model = AutoModelForSeq2SeqLM.from_config(Qwen2AudioConfig(text_config=text, audio_config=audio))
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
