"""The early resize measures RoBERTa's tokenizer, which leaves room for the marker."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
teacher = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
tables = [model.resize_token_embeddings(len(tokenizer)) for tokenizer in [teacher]]
tokenizer.add_tokens(["<END>"])
batch = tokenizer("a cat<END>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
