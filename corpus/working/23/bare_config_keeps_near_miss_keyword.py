"""The base config keeps any keyword as a setting of its own."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedConfig, Trainer, TrainingArguments

notes = PreTrainedConfig(output_attention=True, is_encoder_decoders=False, torchscript=False, use_bfloat16=False)
print(notes.output_attention)
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
