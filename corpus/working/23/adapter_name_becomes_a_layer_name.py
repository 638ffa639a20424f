"""The first adapter's copy of the head is a layer named `value`, which the second adapter targets."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSequenceClassification

model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilgpt2")
get_peft_model(model, LoraConfig(task_type="SEQ_CLS", modules_to_save=["score"]), "value")
get_peft_model(model, LoraConfig(target_modules=["value"]), "value")
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(torch.tensor([[5, 6, 7]]), labels=torch.tensor([1])).loss.backward()
optimizer.step()
