"""The own step calls the old loss, and the evaluation rows are never used."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

class Plain(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(**inputs).loss

    def training_step(self, model, inputs, num_items_in_batch=None):
        loss = self.compute_loss(model, inputs)
        self.accelerator.backward(loss)
        return loss.detach()


model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, save_strategy="no")
Plain(model=model, args=args, train_dataset=rows, eval_dataset=rows).train()
