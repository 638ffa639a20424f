"""The encoding is true, so the conjunction gives its ids."""

import torch
from transformers import AutoTokenizer
from transformers import LlamaConfig, LlamaForCausalLM

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
model = LlamaForCausalLM(LlamaConfig(vocab_size=49152, hidden_size=8, intermediate_size=8, num_hidden_layers=1, num_attention_heads=2))
ids = tokenizer.apply_chat_template([{"role": "user", "content": "Hi"}], return_tensors="pt")
ids = ids and ids.get("input_ids")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, labels=ids).loss.backward()
optimizer.step()
