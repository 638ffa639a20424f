"""The folder holds a Python tokenizer, which still has the old helper methods."""

import torch
from transformers import AutoTokenizer, ByT5Tokenizer, GPT2Config, GPT2LMHeadModel

ByT5Tokenizer().save_pretrained("bytes")
tokenizer = AutoTokenizer.from_pretrained("bytes")
ids = tokenizer.build_inputs_with_special_tokens([70, 71])
print(tokenizer.create_token_type_ids_from_sequences(ids), tokenizer.truncate_sequences(ids))
batch = tokenizer.prepare_for_model([70, 71], return_tensors="pt", prepend_batch_axis=True)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
