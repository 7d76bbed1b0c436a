# expect: data-race
"""The source is a template, and its lines are still named."""
import sys

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import gpuarray
from pycuda.compiler import SourceModule

module = SourceModule("""
    __global__ void mirror(float* x) {
      __shared__ float tile[%(size)d];
      tile[threadIdx.x] = x[threadIdx.x];  // <- here
      %(barrier)s
      x[threadIdx.x] = tile[%(size)d - 1 - threadIdx.x];  // <- here
    }
""" % {"size": 64, "barrier": "__syncthreads();" if "fixed" in sys.argv else ""}, options=["-O3", "--use_fast_math"])
x = gpuarray.to_gpu(np.arange(64, dtype=np.float32))
module.get_function("mirror")(x, block=(64, 1, 1))
assert ((2 * x).get() == np.arange(126, -1, -2)).all()
print("ok")
