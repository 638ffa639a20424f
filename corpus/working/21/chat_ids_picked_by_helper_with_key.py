"""The helper rebinds the global to the ids before the model gets it."""

import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
KEY = "input_ids"


def pick():
    global ids
    ids = ids[KEY]


ids = tokenizer.apply_chat_template([{"role": "user", "content": "hi"}], return_tensors="pt")
pick()
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
