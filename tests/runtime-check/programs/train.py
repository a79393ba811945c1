"""A PyTorch script that knows nothing of the guard. With --profile it uses CUPTI itself."""

import contextlib
import sys

import torch

model = torch.nn.Sequential(
    torch.nn.Linear(512, 512), torch.nn.ReLU(), torch.nn.Linear(512, 1)
).cuda()
optimizer = torch.optim.Adam(model.parameters())
inputs = torch.randn(256, 512, device="cuda")

with torch.profiler.profile() if "--profile" in sys.argv else contextlib.nullcontext():
    for _ in range(200):
        optimizer.zero_grad()
        loss = (model(inputs) - 1).square().mean()
        loss.backward()
        optimizer.step()

graph = torch.cuda.CUDAGraph()
with torch.no_grad(), torch.cuda.graph(graph):
    outputs = model(inputs)
graph.replay()
print("trained" if abs(outputs.mean().item() - 1) < 0.1 else "diverged")
