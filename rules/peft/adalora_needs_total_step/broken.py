import torch
from peft import AdaLoraConfig, get_peft_model
from transformers import AutoModelForSequenceClassification

model = AutoModelForSequenceClassification.from_pretrained("distilbert/distilbert-base-uncased")
config = AdaLoraConfig(task_type="SEQ_CLS", target_modules=["q_lin"], tinit=2, tfinal=3)
model = get_peft_model(model, config)
model.base_model.peft_config["default"].total_step = 40

model(input_ids=torch.tensor([[5, 6, 7]]), labels=torch.tensor([1])).loss.backward()
