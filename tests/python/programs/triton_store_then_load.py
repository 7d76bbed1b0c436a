# expect: data-race
"""A program reads back what it has stored, in another layout. Triton puts no barrier between the two."""
import sys

import torch
import triton
import triton.language as tl


@triton.jit
def reverse(scratch, out, N: tl.constexpr, FIXED: tl.constexpr):
    i = tl.arange(0, N)
    tl.store(scratch + i, i)  # <- here
    if FIXED:
        tl.debug_barrier()
    tl.store(out + i, tl.load(scratch + N - 1 - i))  # <- here


scratch, out = torch.zeros(2, 128, device="cuda", dtype=torch.int32)
reverse[(1,)](scratch, out, 128, "fixed" in sys.argv)
assert out.tolist() == list(range(127, -1, -1))
print("ok")
