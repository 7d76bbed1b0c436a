# expect: out-of-bounds
# says: `counts`
# says: int64 array of shape (100,)
"""The grid is rounded up, and the surplus threads write too."""
import sys

import numpy as np
from numba import cuda

LIMIT = 100 if "fixed" in sys.argv else 128


@cuda.jit
def count(counts):
    if cuda.grid(1) < LIMIT:
        counts[cuda.grid(1)] = 1  # <- here


counts = cuda.device_array(100, np.int64)
count[2, 64](counts)
assert counts.copy_to_host().sum() == 100
print("ok")
