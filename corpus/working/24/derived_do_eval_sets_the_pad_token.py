"""The arguments switch `do_eval` on by themselves, so the pad token is set."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
args = TrainingArguments("out", do_eval=False, eval_strategy="epoch")
if args.do_eval:
    tokenizer.pad_token = tokenizer.eos_token
batch = tokenizer(["a cat", "a big dog"], padding=True, return_tensors="pt")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=batch["input_ids"]).loss.backward()
optimizer.step()
