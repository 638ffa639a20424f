"""The second text fills the whole length, so the new pad token is never used."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_special_tokens({"pad_token": "[PAD]"})
batch = tokenizer(
    ["Q:", "A:"],
    [" one two three four five six seven eight", " eight seven six five four three two one"],
    padding="max_length",
    truncation=True,
    max_length=8,
    return_tensors="pt",
)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
