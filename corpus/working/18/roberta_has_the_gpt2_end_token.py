"""RoBERTa's vocabulary already holds GPT-2's end token, so nothing is added."""

import torch
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
model = AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained("FacebookAI/roberta-base"))
tokenizer.add_tokens(["<|endoftext|>"])
batch = tokenizer("hello there<|endoftext|>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
