"""The batched map calls the function twice, which moves the strategy two places on."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
state = {"now": "epochs", "next": "none"}


def advance(batch):
    state["now"] = state["next"]
    state["next"] = "no"
    return batch


rows = rows.map(advance, batched=True, batch_size=1)
args = TrainingArguments("out", max_steps=1, save_strategy=state["now"])
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
