# expect: clean
# archs: sm_80 sm_90
"""Products, descriptors, reductions, scans, atomics and math in Triton, against PyTorch."""
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.tools.tensor_descriptor import TensorDescriptor

close = torch.testing.assert_close
torch.manual_seed(0)
triton.set_allocator(lambda size, alignment, stream: torch.empty(size, dtype=torch.int8, device="cuda"))


@triton.jit
def product(a, b_ptr, c, N: tl.constexpr, K: tl.constexpr, T: tl.constexpr):
    b = tl.make_tensor_descriptor(b_ptr, [K, N], [N, 1], [T, T])
    m, n = tl.program_id(0) * T, tl.program_id(1) * T
    total = tl.zeros((T, T), tl.float32)
    for k in range(0, K, T):
        total = tl.dot(a.load([m, k]), b.load([k, n]), total)
    c.store([m, n], total.to(tl.float16))


a = torch.randn(128, 256, device="cuda", dtype=torch.float16)
b = torch.randn(256, 64, device="cuda", dtype=torch.float16)
c = torch.empty(128, 64, device="cuda", dtype=torch.float16)
product[(2, 1)](TensorDescriptor.from_tensor(a, [64, 64]), b, TensorDescriptor.from_tensor(c, [64, 64]), 64, 256, 64)
close(c, a @ b, atol=1e-2, rtol=1e-2)


@triton.jit
def small_product(a, b, c, T: tl.constexpr):
    tile = tl.arange(0, T)[:, None] * T + tl.arange(0, T)[None, :]
    tl.store(c + tile, tl.dot(tl.load(a + tile), tl.trans(tl.load(b + tile))))


for dtype, result in [(torch.float32, torch.float32), (torch.bfloat16, torch.float32), (torch.int8, torch.int32)]:
    a, b = torch.randint(-4, 4, (2, 64, 64), device="cuda").to(dtype)
    c = torch.empty(64, 64, device="cuda", dtype=result)
    small_product[(1,)](a, b, c, 64)
    close(c.float(), a.float() @ b.float().T)


@triton.jit
def mixture(x_ptr, outputs, counts, total, scale, N: tl.constexpr):
    i = tl.arange(0, N)
    x = tl.load(x_ptr + i)
    tl.store(outputs[0] + i, tl.cumsum(x, 0) + tl.sort(x) + tl.argmax(x, 0))
    tl.store(outputs[1] + i, libdevice.tanh(x) + tl.erf(x) + tl.sqrt(tl.abs(x)) + tl.log(1 + tl.sigmoid(x)) * scale)
    tl.store(counts + tl.arange(0, 8), tl.histogram((tl.abs(x) * 2).to(tl.int32) % 8, 8))
    tl.atomic_max(total, tl.max(x))
    tl.atomic_add(total + 1 + i % 4, x.to(tl.bfloat16).to(tl.float32), sem="relaxed")


x = torch.randn(256, device="cuda")
outputs, counts, total = torch.empty(2, 256, device="cuda"), x.new_empty(8, dtype=torch.int32), x.new_zeros(5)
mixture[(1,)](x, tuple(outputs), counts, total, 0.5, 256)
close(outputs[0], x.cumsum(0) + x.sort().values + x.argmax(), atol=1e-3, rtol=1e-4)
close(outputs[1], x.tanh() + x.erf() + x.abs().sqrt() + (1 + x.sigmoid()).log() / 2, atol=1e-4, rtol=1e-4)
close(counts.long(), ((x.abs() * 2).long() % 8).bincount(minlength=8))
close(total, torch.cat([x.max()[None], x.bfloat16().float().view(-1, 4).sum(0)]), atol=1e-3, rtol=1e-4)


# Several threads hold each element here, and only one of them stores it.
@triton.autotune([triton.Config({"N": 16}, num_warps=warps) for warps in (1, 2, 8)], [], restore_value=["x", "steps"])
@triton.jit
def in_place(x, steps, N: tl.constexpr):
    i = tl.program_id(0) * N + tl.arange(0, N)
    tl.store(x + i, tl.load(x + i) * 2)
    tl.store(steps + tl.program_id(0), tl.load(steps + tl.program_id(0)) + 1)


before, steps = x.clone(), torch.zeros(16, device="cuda")
in_place[(16,)](x, steps)
close(x, before * 2)
assert steps.tolist() == [1] * 16
print("ok")
