# expect: stream-race
"""The host reads the target of a non_blocking copy, and has not waited for it."""
import sys

import torch

source = torch.arange(100.0).pin_memory()
assert source.is_pinned()
host = (source.to("cuda", non_blocking=True) * 2).to("cpu", non_blocking=True)  # <- here
if "fixed" in sys.argv:
    torch.cuda.synchronize()
assert host.sum() == 9900  # <- here
print("ok")
