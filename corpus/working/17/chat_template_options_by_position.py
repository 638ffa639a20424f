"""The thirteenth positional argument is return_dict=False, so the result is a tensor."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
chat = [{"role": "user", "content": "Hello"}]
ids = tokenizer.apply_chat_template(chat, None, None, None, False, False, True, False, False, False, None, "pt", False)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
