"""The loop's second round resizes for the token that its first round added."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
while model.resize_token_embeddings(len(tokenizer)).num_embeddings == tokenizer.vocab_size:
    tokenizer.add_tokens(["<END>"])
batch = tokenizer("a cat<END>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
