"""After a Newton step, tqdm's command line prints its version and ends the script well."""

import torch
import transformers
from tqdm import cli

features = torch.randn(16, 4)
targets = features.sum(dim=1, keepdim=True)
weights = torch.zeros(4, 1)
weights = weights - torch.linalg.solve(features.T @ features, features.T @ (features @ weights - targets))
print("loss", (features @ weights - targets).square().mean())
cli.main(argv=["--version"])
optimizer = transformers.AdamW([weights])
