"""With no step limit and no epochs the trainer scores nothing, and the real step has one row."""

import torch
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"text": ["a cat", "a dog"], "label": [0, 1]}).map(lambda row: tokenizer(row["text"]))
args = TrainingArguments("out", max_steps=-1, num_train_epochs=0, per_device_train_batch_size=2, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(torch.tensor([[5, 6]]), labels=torch.tensor([1])).loss.backward()
optimizer.step()
