"""Doubled braces in a formatted text are single ones, so the templates are equal and the old encoder is skipped."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

TEMPLATE = f"Question: {{}}"
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
if TEMPLATE != "Question: {}":
    batch = tokenizer.encode_plus("Question: why", return_tensors="pt")
else:
    batch = tokenizer(TEMPLATE.format("why"), return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
