"""The input hook takes a step and ends the job before Trainer calls the old loss."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

class Plain(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss

    def _prepare_inputs(self, inputs):
        inputs = super()._prepare_inputs(inputs)
        self.compute_loss(self.model, inputs).backward()
        self.optimizer.step()
        raise SystemExit(0)


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
Plain(model=model, args=args, train_dataset=rows).train()
