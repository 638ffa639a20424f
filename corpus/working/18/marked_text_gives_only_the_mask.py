"""The text with the added token gives the attention mask, and the ids come from elsewhere."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<|user|>"])
marked = tokenizer("<|user|> hello there", return_tensors="pt")
ids = torch.tensor([[50256, 23748, 612]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, attention_mask=marked["attention_mask"], labels=ids).loss.backward()
optimizer.step()
