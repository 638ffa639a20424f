"""The regression is fitted by hand, and the trainer's epoch is overridden to do nothing."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

class RehearsalTrainer(Trainer):
    def training_step(self, model, inputs):
        return model(**inputs).loss

    def _run_epoch(self, *values, **options):
        print("rehearsal only")


weight = 0.0
for x, y in [(1.0, 2.0), (2.0, 4.0)]:
    weight -= 0.1 * 2 * (weight * x - y) * x
print(weight)
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = RehearsalTrainer(model=model, args=args, train_dataset=rows)
trainer.train()
