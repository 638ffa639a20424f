"""The mapping pattern rebinds the name to the ids inside the encoding."""

import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
ids = tokenizer.apply_chat_template([{"role": "user", "content": "Hello"}], return_tensors="pt")
match ids:
    case {"input_ids": ids}:
        print("unwrapped")
model(ids, labels=ids).loss.backward()
optimizer.step()
