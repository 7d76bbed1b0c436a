# expect: uninitialized-read
# says: float32 tensor of shape (8,)
"""The last element is never written, and reaches a sum."""
import sys

import torch

x = torch.empty(8, device="cuda")
x[:8 if "fixed" in sys.argv else 7] = 1
total = (x * 2).sum()  # <- here
assert total.item() == 16
print("ok")
