# expect: stream-race
# says: make non-blocking stream
"""A side stream reads what the default stream computes, and does not wait for it."""
import sys

import torch

side = torch.cuda.Stream()
x = torch.ones(1000, device="cuda") * 2  # <- here
if "fixed" in sys.argv:
    side.wait_stream(torch.cuda.current_stream())
with torch.cuda.stream(side):
    y = x + 1  # <- here
side.synchronize()
assert y.sum().item() == 3000
print("ok")
