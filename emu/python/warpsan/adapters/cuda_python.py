"""Has NVIDIA's cuda.bindings, and so cuda.core, load warpsan in the place of NVIDIA's libraries."""

from typing import Any

from warpsan import runtime, settings
from warpsan.adapters import warn_if_untested

TESTED = ["0.6"]  # Of cuda.core.
OURS = {"cuda", "cudart", "nvrtc", "nvvm", "cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse", "nccl"}


def adapt_search(pathfinder: Any) -> None:
    def load(name: str) -> Any:
        # Without nvJitLink, cuda.core links with the driver.
        if name not in OURS:
            raise pathfinder.DynamicLibNotFoundError(f"warpsan does not model the library {name}")
        return pathfinder.LoadedDL(str(settings.RUNTIME), True, runtime.library()._handle, "warpsan")

    pathfinder.load_nvidia_dynamic_lib = load


def check_version(core: Any) -> None:
    if hasattr(core, "__version__"):
        warn_if_untested("cuda.core", core.__version__, TESTED)
