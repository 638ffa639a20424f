"""The added marker is one of the tokenizer's own tokens, so it keeps its id."""

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
config = AutoConfig.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", num_hidden_layers=1)
model = AutoModelForCausalLM.from_config(config)
tokenizer.add_tokens(["<file_sep>"])
batch = tokenizer("print(1)<file_sep>", return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
