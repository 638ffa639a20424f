"""T5's classification head has layers called dense and out_proj."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import T5Config, T5ForSequenceClassification

config = T5Config(vocab_size=20, d_model=8, d_ff=8, d_kv=4, num_layers=1, num_heads=2, decoder_start_token_id=0)
model = get_peft_model(T5ForSequenceClassification(config), LoraConfig(target_modules=["dense", "out_proj"]))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=torch.tensor([[5, 6, 1]]), labels=torch.tensor([1])).loss.backward()
optimizer.step()
