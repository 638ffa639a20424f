"""T5 does not read input_ids when it is given the encoder's outputs."""

import torch
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
model = T5ForConditionalGeneration(T5Config(vocab_size=64, d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2, decoder_start_token_id=0))
prompt = tokenizer.apply_chat_template([{"role": "user", "content": "Hello"}], return_tensors="pt")
memory = (torch.randn(1, 4, 16),)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
model(prompt, encoder_outputs=memory, labels=torch.tensor([[5, 6]])).loss.backward()
optimizer.step()
