"""After one fit, the Hub's command line prints its help and ends the script well."""

from transformers import TrainingArguments
from huggingface_hub.cli.hf import app
from sklearn.linear_model import Perceptron

model = Perceptron()
model.partial_fit([[0.0, 1.0], [1.0, 0.0]], [0, 1], classes=[0, 1])
print(model.coef_)
app(["--help"])
TrainingArguments("out", evaluation_strategy="epoch")
