"""The loop over the dataset's first row ends on its last key, which names a valid strategy."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
votes = Dataset.from_dict({"none": [0], "no": [1]})
strategy = "none"
for strategy in votes[0]:
    pass
args = TrainingArguments("out", max_steps=1, save_strategy=strategy)
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
