"""The function's keyword is given by map, so it gets the logits and not its default."""

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
output = model(ids)


def score(row, scores=output):
    return {"best": torch.argmax(scores).item()}


Dataset.from_dict({"text": ["a cat"]}).map(score, fn_kwargs={"scores": output.logits.detach()})
output.logits.pow(2).mean().backward()
optimizer.step()
