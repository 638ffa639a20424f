"""The config gets the larger size before the model is built from it."""

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<END>"])
config = AutoConfig.from_pretrained("distilbert/distilgpt2", n_layer=1)
config.get_text_config().vocab_size += 1
model = AutoModelForCausalLM.from_config(config)
batch = tokenizer("a cat<END>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
