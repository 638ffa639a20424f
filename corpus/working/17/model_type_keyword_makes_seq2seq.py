"""The model_type keyword overrules the checkpoint's, so the auto class builds a tiny T5."""

import torch
from transformers import AutoModelForSeq2SeqLM

model = AutoModelForSeq2SeqLM.from_pretrained(
    "distilbert/distilgpt2", model_type="t5", d_model=8, d_ff=8, d_kv=4, num_layers=1
)
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(ids, decoder_input_ids=ids, labels=ids).loss.backward()
optimizer.step()
