# expect: stream-race
# says: record_stream()
"""A tensor is freed while a side stream may still read it. Many others come and go in good order."""
import sys

import torch

side = torch.cuda.Stream()
for _ in range(40):
    x = torch.ones(1 << 20, device="cuda")
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        y = x + 1  # <- here
    if "fixed" in sys.argv:
        x.record_stream(side)
    del x  # <- here
torch.cuda.synchronize()
assert y[0].item() == 2
print("ok")
