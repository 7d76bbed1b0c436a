"""Has PyCUDA compile with warpsan, where it would run `nvcc --cubin`."""

import ctypes
import functools
import os
from typing import Any

from warpsan import runtime
from warpsan.adapters import warn_if_untested

TESTED = ["2025.1"]


def _compile(source: str, options: list[str], *_: object, **__: object) -> bytes:
    from pycuda.driver import CompileError

    nvrtc, program = runtime.library(), ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), os.fsencode(source), b"kernel.cu", 0, None, None)
    failed = nvrtc.nvrtcCompileProgram(program, len(options) + 1, runtime.strings(["--warpsan-nvcc", *options]))
    result = runtime.read_product("nvrtcGet" + ("ProgramLog" if failed else "CUBIN"), program)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    if failed:
        raise CompileError("nvcc compilation of kernel.cu failed", ["nvcc", *options], stderr=os.fsdecode(result))
    return result


def adapt(compiler: Any) -> None:
    import pycuda

    warn_if_untested("PyCUDA", pycuda.VERSION_TEXT, TESTED)
    compiler.compile_plain = _compile


def name_arrays(gpuarray: Any) -> None:
    initialize = gpuarray.GPUArray.__init__

    @functools.wraps(initialize)
    def named(array: Any, *arguments: Any, **options: Any) -> None:
        initialize(array, *arguments, **options)
        if array.base is None and array.size > 0:
            runtime.name_allocation(int(array.gpudata), array.dtype, "array", array.shape)

    gpuarray.GPUArray.__init__ = named
