"""Spare keywords of a chat template become its variables."""

import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
chat = [{"role": "user", "content": "Hello"}]
batch = tokenizer.apply_chat_template(chat, truncation_strategy="longest_first", return_dict=True, return_tensors="pt")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
