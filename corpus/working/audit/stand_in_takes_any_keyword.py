"""The stand-in for a missing torch takes any keyword, and does nothing if torch is there."""

from transformers.utils.dummy_pt_objects import get_linear_schedule_with_warmup
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

get_linear_schedule_with_warmup(None, num_warmup_step=1)
args = TrainingArguments("out")

model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9))
Trainer(model, args, train_dataset=[{"input_ids": [5, 6, 7], "labels": [5, 6, 7]}]).train()
