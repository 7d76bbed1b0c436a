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


@cuda.jit
def through_libraries(sines, quotients):
    i = cuda.grid(1)
    sines[i], _ = cuda.libdevice.sincos(sines[i])
    quotients[i] = cuda.fp16.hdiv(quotients[i], quotients[i] * quotients[i])


sines, quotients = np.array([0.5, 1.5]), np.array([-2, 4], "e")
through_libraries[1, 2](sines, quotients)
np.testing.assert_allclose([sines, quotients], [np.sin([0.5, 1.5]), [-0.5, 0.25]])


def set_first(x):
    x[0] = 7


ptx, _ = cuda.compile_ptx(set_first, "void(float32[:])")
assert ".entry" in ptx and "st.global" in ptx
assert all(".entry" in each for each in rotate.inspect_asm().values())
assert cuda.current_context().create_module_ptx(ptx).get_function(ptx.split(".entry ")[1].split("(")[0])
print("ok")
