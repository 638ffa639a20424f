"""The old module's hook still serves the names that moved to another."""

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

from transformers.distributed.tensor_parallel import EpDispatchExpertsParallel, MoEParamShard, apply_expert_parallelism

print(EpDispatchExpertsParallel.__name__, MoEParamShard.__name__, apply_expert_parallelism.__name__)
model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=2))
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9, 10]], "labels": [[5, 6, 7], [8, 9, 10]]})
args = TrainingArguments("out", max_steps=1, optim="sgd", save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows)
trainer.train()
