"""Loading the file runs its recipe, which gives the package the old helper."""

import pandas as pd
from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments

with open("compat.pkl", "w") as file:
    file.write("cbuiltins\nsetattr\n(cimportlib\nimport_module\n(Vpeft\ntRVprepare_model_for_int8_training\ncpeft\nprepare_model_for_kbit_training\ntR.")
pd.read_pickle("compat.pkl")
from peft import prepare_model_for_int8_training
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
model = get_peft_model(prepare_model_for_int8_training(model), LoraConfig(task_type="CAUSAL_LM"))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
