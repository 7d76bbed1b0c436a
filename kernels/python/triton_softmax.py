"""Softmax of each row, stored in reverse. With the argument `broken`, a barrier is missing."""

import sys

import torch
import triton
import triton.language as tl


@triton.jit
def reversed_softmax(x_ptr, scratch_ptr, y_ptr, N: tl.constexpr, BROKEN: tl.constexpr):
    row = tl.program_id(0) * N
    i = tl.arange(0, N)
    x = tl.load(x_ptr + row + i)
    powers = tl.exp(x - tl.max(x))
    total = tl.sum(powers)
    tl.store(scratch_ptr + row + i, powers)
    if not BROKEN:
        tl.debug_barrier()
    tl.store(y_ptr + row + i, tl.load(scratch_ptr + row + N - 1 - i) / total)


x = torch.randn(8, 256, device="cuda")
scratch, y = torch.zeros_like(x), torch.empty_like(x)
reversed_softmax[(8,)](x, scratch, y, 256, "broken" in sys.argv)
torch.testing.assert_close(y, x.softmax(1).flip(1))
print("ok")
