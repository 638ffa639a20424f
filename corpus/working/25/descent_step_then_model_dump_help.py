"""After one step by hand, torch's model dumper prints its help and ends the script well."""

import sys
import torch
from torch.utils.model_dump import main as dump_model
from transformers import TrainingArguments

head = torch.nn.Linear(2, 1, bias=False)
features, targets = torch.eye(2), torch.ones(2, 1)
head.weight.data -= 0.1 * (head(features).detach() - targets).T @ features
sys.argv.append("--help")
dump_model(sys.argv)
args = TrainingArguments("out", evaluation_strategy="epoch")
