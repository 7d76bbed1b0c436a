# expect: assertion
# says: must be small
"""device_assert fails the launch."""
import sys

import torch
import triton
import triton.language as tl


@triton.jit(debug=True)
def check(x_ptr):
    tl.device_assert(tl.load(x_ptr + tl.arange(0, 32)) < 32, "must be small")  # <- here


check[(1,)](torch.arange(32, device="cuda") + ("fixed" not in sys.argv))
torch.cuda.synchronize()
print("ok")
