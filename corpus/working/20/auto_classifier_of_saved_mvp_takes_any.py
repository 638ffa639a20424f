"""The folder holds an MVP model, whose classifier takes any keyword."""

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

sizes = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}
AutoModel.from_config(AutoConfig.for_model("mvp", vocab_size=32, **sizes)).save_pretrained("base")
model = AutoModelForSequenceClassification.from_pretrained("base", use_auth_token=False)
batch, labels = {"input_ids": torch.tensor([[0, 6, 2]])}, [1]
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(**batch, labels=torch.tensor(labels)).loss.backward()
optimizer.step()
