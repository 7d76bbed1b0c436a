"""Prepares an interpreter, before the script's first line."""

import atexit
import os
import shlex
import sys

from warpsan import binaries, runtime, settings
from warpsan.imports import Finder, Hook

HOOKS = [
    Hook("torch", "pytorch", before="load_device", after="finish"),
    Hook("torch.cuda", "pytorch_cuda", before="add_bindings"),
    Hook("torch.utils.cpp_extension", "pytorch_extensions", after="adapt"),
    Hook("triton", "triton_backend", before="prepare", after="adapt"),
    Hook("numba", "numba_cuda", before="prepare"),
    Hook("numba.cuda.cudadrv.libs", "numba_cuda", after="adapt_libraries"),
    Hook("numba.cuda", "numba_cuda", after="adapt"),
    Hook("pycuda.compiler", "pycuda_compiler", after="adapt"),
    Hook("pycuda.gpuarray", "pycuda_compiler", after="name_arrays"),
    Hook("cuda.pathfinder", "cuda_python", after="adapt_search"),
    Hook("cuda.core", "cuda_python", after="check_version"),
    Hook("cupy", "refused", before="refuse_cupy"),
]


def _note_idle_script(process: int) -> None:
    if os.getpid() == process and not runtime.library()["__warpsan_has_launched"]():
        runtime.note("this process launched no kernel; PyTorch's built-in operators do not count as one")


def _append(variable: str, words: str, separator: str) -> None:
    os.environ[variable] = separator.join(filter(None, [os.environ.get(variable), words]))


def start() -> None:
    sys.meta_path.insert(0, Finder(HOOKS))
    sys.addaudithook(binaries.refuse_those_of_nvcc)
    # The first process writes the report. Those that it starts load the runtime only if they use a GPU.
    if not os.environ.get("WARPSAN_ROOT"):
        runtime.library()
        # The runtime has set it, behind the back of os.environ.
        os.environ["WARPSAN_ROOT"] = runtime.getenv("WARPSAN_ROOT")
        atexit.register(_note_idle_script, os.getpid())
        _append("PYTEST_PLUGINS", "warpsan.pytest_plugin", ",")
        _append("NVCC_APPEND_FLAGS", shlex.join(settings.FLAGS), " ")
    # Under `explore`, compiled modules would count as files that the program writes.
    sys.dont_write_bytecode |= "WARPSAN_SANDBOX" in os.environ
