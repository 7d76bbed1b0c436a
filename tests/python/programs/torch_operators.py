# expect: clean
"""PyTorch's own operators give on the device what they give on the CPU."""
import copy
import io

import pytest
import torch
import torch.nn.functional as F

close = torch.testing.assert_close
torch.manual_seed(0)
a, b = torch.randn(6, 8), torch.randn(6, 8)
x, y = a.cuda(), b.cuda()
assert x.is_cuda and x.device == torch.device("cuda:0") and torch.cuda.is_available()

for operation in [
    lambda p, q: p @ q.T + 1,
    lambda p, q: torch.cat([p, q])[1::2, 2:5].sum(0),
    lambda p, q: p[p > 0],
    lambda p, q: p[torch.tensor([3, 1])] * torch.tensor(2.0),
    lambda p, q: p.clone().index_put_((q > 0,), torch.tensor(1.0, device=p.device)),
    lambda p, q: p.sort(1).indices,
    lambda p, q: torch.add(p, q, out=p.new_empty(0)),
    lambda p, q: p.half().softmax(1, dtype=torch.float32),
    lambda p, q: torch.linalg.solve(p[:, :6], q),
    lambda p, q: torch.fft.rfft(p).conj(),
    lambda p, q: F.conv2d(p.view(1, 1, 6, 8), q[:3, :3].reshape(1, 1, 3, 3)),
    lambda p, q: F.scaled_dot_product_attention(p[None, None], q[None, None], q[None, None], is_causal=True),
    lambda p, q: F.cross_entropy(p, q.argmax(1)),
    lambda p, q: F.batch_norm(p, None, None, training=True),
    lambda p, q: p.T.to(torch.int16).unique(),
    lambda p, q: p.clone().resize_(100)[:48],
    lambda p, q: torch.arange(5, device=p.device).roll(2).cumsum(0),
    lambda p, q: torch.einsum("ij,kj->ik", p, q).tril().topk(2).values,
]:
    result = operation(x, y)
    assert result.is_cuda
    close(result.cpu(), operation(a, b), atol=1e-3, rtol=1e-3)

# Copies that change the layout and the type on their way.
wide = torch.zeros(8, 12, dtype=torch.float64)
wide[:, ::2] = x.T
close(wide[:, ::2].float(), a.T)
assert x[0, 0].item() == a[0, 0].item() and x.tolist() == a.tolist()

# Mistakes fail as they do on a GPU.
with pytest.raises(RuntimeError, match="same device"):
    x + a
with pytest.raises(TypeError, match="cuda:0"):
    x.numpy()
with pytest.raises(NotImplementedError, match="cudnn_grid_sampler"):
    torch.cudnn_grid_sampler(x[None, None], torch.zeros(1, 1, 1, 2, device="cuda"))

# The device has random numbers of its own.
torch.manual_seed(1)
first, on_cpu = F.dropout(x), torch.rand(3)
torch.manual_seed(1)
close(torch.rand(3), on_cpu)
close(F.dropout(x), first)
generator = torch.Generator("cuda").manual_seed(5)
drawn = torch.rand(4, device="cuda", generator=generator)
close(torch.rand(4, device="cuda", generator=generator.manual_seed(5)), drawn)

# Training, saving and loading.
model = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.LayerNorm(16), torch.nn.GELU(), torch.nn.Linear(16, 8))
twin = copy.deepcopy(model.cuda())
optimizer = torch.optim.Adam(model.parameters(), 0.01)
scaler = torch.amp.GradScaler()
for _ in range(20):
    optimizer.zero_grad()
    with torch.autocast("cuda"):
        loss = F.mse_loss(model(x), y)
    scaler.scale(loss).backward()
    scaler.step(optimizer)
    scaler.update()
assert loss < F.mse_loss(twin(x), y) / 2
file = io.BytesIO()
torch.save(model.state_dict(), file)
file.seek(0)
state = torch.load(file)
assert all(tensor.is_cuda for tensor in state.values())
twin.load_state_dict(state)
close(twin(x), model(x))

for kind in torch.nn.LSTM, torch.nn.GRU:
    layer = kind(8, 4)
    wanted = layer(a)[0]
    got = layer.cuda()(x)[0]
    close(got.cpu(), wanted)
    got.sum().backward()

before = torch.cuda.memory_allocated()
large = torch.empty(1000, device="cuda")
assert torch.cuda.memory_allocated() == before + 4000
del large
assert torch.cuda.max_memory_allocated() > torch.cuda.memory_allocated() == before

start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
start.record()
end.record()
end.synchronize()
assert start.elapsed_time(end) >= 0
assert torch.cuda.get_device_properties(0).multi_processor_count > 0

with torch.autograd.profiler.profile(use_device="cuda") as profile:
    x + x
assert "aten::add" in [event.name for event in profile.function_events]

# Bytes that nothing wrote do no harm while nothing depends on them.
partly = torch.empty(4, 8, device="cuda")
partly[:2] = x[:2]
close((partly * 2)[:2].cpu(), a[:2] * 2)
close(partly[torch.tensor([1, 0], device="cuda")].cpu(), a[[1, 0]])
rows = torch.arange(4, device="cuda")[:, None]
close(torch.where(rows < 2, partly, 0).sum().cpu(), a[:2].sum())
close(partly.sum(1)[:2].cpu(), a[:2].sum(1))
close(torch.addmm(torch.empty(6, 6, device="cuda"), x, y.T, beta=0).cpu(), a @ b.T)
partly.T.contiguous().cpu()
print("ok")
