# expect: clean
"""Atomics, warp operations, device functions, constants, halves and a grid barrier in Numba."""
import math

import numpy as np
from numba import cuda

TABLE = np.arange(4, dtype=np.float32)


@cuda.jit(device=True)
def warp_sum(value):
    for distance in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(0xFFFFFFFF, value, distance)
    return value


@cuda.jit
def mixture(x, totals, votes, halves):
    i = cuda.grid(1)
    local = cuda.local.array(2, np.float32)
    local[i % 2] = math.sqrt(x[i]) + cuda.const.array_like(TABLE)[i % 4]
    total = warp_sum(local[i % 2])
    ballot = cuda.ballot_sync(0xFFFFFFFF, i % 2 == 0)
    if cuda.laneid == 0:
        cuda.atomic.add(totals, 0, total)
        votes[i // 32] = ballot
    cuda.atomic.max(totals, 1, x[i])
    halves[i] = cuda.fp16.hsqrt(halves[i])


@cuda.jit
def rotate(x):
    i = cuda.grid(1)
    value = x[(i + 40) % x.size]
    cuda.cg.this_grid().sync()
    x[i] = value


x = np.arange(128, dtype=np.float32)
stream = cuda.stream()
arrays = [cuda.to_device(each, stream) for each in (x, np.zeros(2, np.float32), np.zeros(4, np.uint32), x.astype("e"))]
mixture[2, 64, stream](*arrays)
stream.synchronize()
_, totals, votes, halves = (each.copy_to_host() for each in arrays)
np.testing.assert_allclose(totals, [np.sqrt(x).sum() + 32 * 6, 127], rtol=1e-5)
assert (votes == 0x55555555).all()
np.testing.assert_allclose(halves, np.sqrt(x), rtol=1e-2)
rotate[4, 32](arrays[0])
assert (arrays[0].copy_to_host() == np.roll(x, -40)).all()
print("ok")
