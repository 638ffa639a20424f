"""numpy clips the ids in the memory that it shares with the tensor."""

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<plant>"])
batch = tokenizer("<plant> grows", return_tensors="pt")
view = batch.data["input_ids"].numpy()
np.clip(view, 0, 50256, view)
model(**batch, labels=batch["input_ids"]).loss.backward()
torch.optim.SGD(model.parameters(), lr=0.01).step()
