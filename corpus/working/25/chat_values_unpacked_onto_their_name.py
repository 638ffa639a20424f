"""Unpacking the values rebinds the name to the ids."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
chat = tokenizer.apply_chat_template([{"role": "user", "content": "Hi"}])
chat, mask = chat.values()
ids = torch.tensor(chat)[None]
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
