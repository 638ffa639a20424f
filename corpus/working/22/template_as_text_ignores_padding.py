"""A template that is not tokenized pads nothing."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
chat = [{"role": "user", "content": "a cat sat"}]
text = tokenizer.apply_chat_template(chat, chat_template="{{ messages[0].content }}", tokenize=False, padding=True)
batch = tokenizer(text, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
