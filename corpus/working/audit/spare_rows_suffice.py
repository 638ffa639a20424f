"""Only the first of the new tokens is used, and the model has a spare row for it."""

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
model = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
tokenizer.add_tokens(
    [
        "<plant>",
        "<aa>",
        "<ab>",
        "<ac>",
        "<ad>",
        "<ae>",
        "<af>",
        "<ag>",
        "<ah>",
        "<ai>",
        "<aj>",
        "<ak>",
        "<al>",
        "<am>",
        "<an>",
        "<ao>",
        "<ap>",
        "<aq>",
        "<ar>",
        "<as>",
        "<at>",
        "<au>",
        "<av>",
        "<aw>",
        "<ax>",
        "<ay>",
        "<az>",
        "<ba>",
        "<bb>",
        "<bc>",
    ]
)
batch = tokenizer("<plant> grows", return_tensors="pt")
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
