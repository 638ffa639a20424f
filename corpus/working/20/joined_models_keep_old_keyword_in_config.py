"""The spare keywords of the two-part loader go to its config."""

import torch
from transformers import BertConfig, BertModel, EncoderDecoderModel

BertModel(BertConfig(vocab_size=32, hidden_size=16, num_hidden_layers=1, num_attention_heads=2)).save_pretrained("part")
model = EncoderDecoderModel.from_encoder_decoder_pretrained("part", "part", use_auth_token=False)
model.config.decoder_start_token_id = 1
model.config.pad_token_id = 0
ids = torch.tensor([[5, 6, 7]])
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(input_ids=ids, labels=ids).loss.backward()
optimizer.step()
