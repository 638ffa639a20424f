"""The module's `__getattr__`, made by a helper, still serves the old name."""

from transformers.models.wav2vec2_bert.processing_wav2vec2_bert import Wav2Vec2BertProcessorKwargs
from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

print(Wav2Vec2BertProcessorKwargs)
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
