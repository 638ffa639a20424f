"""Two messages are one conversation, so the classifier needs no pad id."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
tokenizer.chat_template = "{% for m in messages %}{{ m.content }} {% endfor %}"
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
chat = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]
batch = tokenizer.apply_chat_template(chat, return_dict=True, return_tensors="pt")
labels = [1]
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor(labels)).loss.backward()
optimizer.step()
