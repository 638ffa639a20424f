"""These classes take their keywords in `__new__` or as fields of a named tuple."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from datasets import List, Split, Value
from transformers import CharSpan
from transformers.trainer_utils import TrainOutput

print(Split(name="train"), List(feature=Value("int32"), length=3), CharSpan(start=0, end=2))
print(TrainOutput(global_step=0, training_loss=0.0, metrics={}))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
