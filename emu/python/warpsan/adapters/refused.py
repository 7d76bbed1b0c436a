"""Frameworks that cannot be checked."""

from types import ModuleType

from warpsan import runtime


def refuse_cupy(_: ModuleType) -> None:
    runtime.refuse("CuPy has NVIDIA's own runtime built in, which needs a GPU. Launch the same CUDA source with "
                   "PyCUDA or cuda.core, or run the program in an environment without CuPy")
