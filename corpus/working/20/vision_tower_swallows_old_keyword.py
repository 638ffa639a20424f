"""The vision tower's constructor takes any keyword."""

import torch
from transformers import Qwen3VLVisionModel
from transformers.models.qwen3_vl.configuration_qwen3_vl import Qwen3VLVisionConfig

config = Qwen3VLVisionConfig(
    depth=1, hidden_size=16, intermediate_size=16, num_heads=2, out_hidden_size=16, patch_size=2, deepstack_visual_indexes=[]
)
Qwen3VLVisionModel(config).save_pretrained("tower")
model = Qwen3VLVisionModel.from_pretrained("tower", resume_download=True)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
output = model(torch.randn(4, 24), grid_thw=torch.tensor([[1, 2, 2]]))
output.last_hidden_state.square().mean().backward()
optimizer.step()
