# expect: out-of-bounds
# says: `x_ptr`
"""Only the largest configuration loads past the end, and only half of the threads need their copy of the value."""
import sys

import torch
import triton
import triton.language as tl


@triton.autotune([triton.Config({"BLOCK": size}) for size in (64, 16, 32)], ["n"])
@triton.jit
def copy(x_ptr, y_ptr, n, FIXED: tl.constexpr, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y_ptr + i, tl.load(x_ptr + i, mask=(i < n) | (not FIXED)), mask=i < n)  # <- here


x = torch.rand(96, device="cuda")
y = torch.empty_like(x)
copy[lambda meta: (triton.cdiv(96, meta["BLOCK"]),)](x, y, 96, "fixed" in sys.argv)
assert torch.equal(x, y)
print("ok")
