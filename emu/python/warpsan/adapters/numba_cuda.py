"""Has Numba use our driver and our libNVVM, and give its kernels lines and names."""

import ctypes
import functools
import importlib.metadata
import inspect
import os
import re
import subprocess
import tokenize
from typing import Any

from warpsan import runtime, settings
from warpsan.adapters import warn_if_untested

TESTED = ["0.5"]  # Of the package numba-cuda.
NEWER_THAN_NUMBA = {"cuCtxGetDevice", "cuCtxSynchronize"}
BITCODE_MAGIC = b"BC\xc0\xde"


def prepare(_: Any) -> None:
    if os.environ.get("NUMBA_ENABLE_CUDASIM", "0") != "0":
        runtime.refuse("with NUMBA_ENABLE_CUDASIM, Numba runs no kernel that warpsan could check; unset it")
    os.environ.update(NUMBA_CUDA_DRIVER=str(settings.RUNTIME), NUMBA_CACHE_DIR=str(settings.BUILDS / "numba"),
                      NUMBA_CUDA_INCLUDE_PATH=str(settings.HOME / "include"),
                      NUMBA_CUDA_USE_NVIDIA_BINDING="0", NUMBA_CUDA_ENABLE_PYNVJITLINK="0")


def adapt_libraries(libs: Any) -> None:
    # Numba sets the types of the functions, so each library is an object of its own.
    libs.open_cudalib = lambda name: ctypes.CDLL(str(settings.RUNTIME))
    libs.get_cudalib = lambda name, static=False: str(
        settings.PACKAGE / "native" / "numba_grid.cu" if name == "cudadevrt" else settings.RUNTIME)
    # Our libNVVM has its own in the place of NVIDIA's.
    libs.get_libdevice = lambda: os.devnull
    libs.open_libdevice = lambda: BITCODE_MAGIC


def _keep_first_versions(driver: Any) -> None:
    """Numba takes the _v2 of any function that has one. These came with CUDA 13, and have more parameters."""
    find_api = driver.Driver._find_api
    driver.Driver._find_api = lambda self, name: (getattr(self.lib, name) if name in NEWER_THAN_NUMBA
                                                  else find_api(self, name))


def _give_lines(compiler: Any, dispatcher: Any) -> None:
    from numba.misc import firstlinefinder

    # For lines, Numba reads the source file, and would fail on a BOM or another encoding.
    firstlinefinder.open = tokenize.open
    compile_cuda = compiler.compile_cuda

    @functools.wraps(compile_cuda)
    def with_lines(*arguments: Any, **options: Any) -> Any:
        given = inspect.signature(compile_cuda).bind(*arguments, **options).arguments
        return compile_cuda(**{**given, "lineinfo": not given.get("debug", False)})

    compiler.compile_cuda = dispatcher.compile_cuda = with_lines


def _as_ptx(image: str) -> str:
    """LLVM's PTX for the image's IR, to be read. The image follows in a comment, so that the text still loads."""
    _, flags, ir = image.split("\n", 2)
    arch = re.findall(r"-arch=compute_(\w+)", flags)[-1]
    command = [settings.CLANG, "-S", "-O3", "-w", "--target=nvptx64-nvidia-cuda", f"-march=sm_{arch}",
               "--cuda-path=/dev/null", "--cuda-feature=+ptx85", "-xir", "-", "-o", "-"]
    ptx = subprocess.run(command, input=ir, stdout=subprocess.PIPE, text=True, check=True).stdout
    return "{}\n/*\n{}\n*/\n".format(ptx, image.replace("*/", r"*\2F"))


def _show_ptx(cuda: Any, compiler: Any, dispatcher: Any) -> None:
    """Launches need no PTX, so only the functions that promise it make it."""
    compile_image, inspect_image = compiler.compile, dispatcher.CUDADispatcher.inspect_asm

    @functools.wraps(compile_image)
    def compile_ptx(*arguments: Any, **options: Any) -> Any:
        image, result_type = compile_image(*arguments, **options)
        return _as_ptx(image), result_type

    @functools.wraps(inspect_image)
    def inspect_ptx(kernel: Any, signature: Any = None) -> Any:
        found = inspect_image(kernel, signature)
        return _as_ptx(found) if isinstance(found, str) else {key: _as_ptx(each) for key, each in found.items()}

    cuda.compile = compiler.compile = compile_ptx
    dispatcher.CUDADispatcher.inspect_asm = inspect_ptx


def _mark_library_code(nvvm: Any, numba_folder: str) -> None:
    """Findings in Numba's own Python then point at the user's call."""
    compile_ir = nvvm.compile_ir

    def compile_marked(modules: str | list[str], **options: Any) -> Any:
        # Numba knows no columns, and says 1 for each.
        texts = [re.sub(r"(?<=!DILocation\(column: )1,", "0,", text)
                 for text in ([modules] if isinstance(modules, str) else modules)]
        return compile_ir(texts, isystem=os.path.dirname(numba_folder), **options)

    nvvm.compile_ir = compile_marked


def _name_arrays(devicearray: Any) -> None:
    initialize = devicearray.DeviceNDArrayBase.__init__

    @functools.wraps(initialize)
    def named(array: Any, shape: Any, strides: Any, dtype: Any, stream: Any = 0, gpu_data: Any = None) -> None:
        initialize(array, shape, strides, dtype, stream, gpu_data)
        if gpu_data is None and array.size > 0:
            runtime.name_allocation(array.device_ctypes_pointer.value, array.dtype, "array", array.shape)

    devicearray.DeviceNDArrayBase.__init__ = named


def _name_shared_arrays(lowering: Any, cudaimpl: Any) -> None:
    """Each gets the name of the variable that it is assigned to."""
    lower_assign, make_array = lowering.Lower.lower_assign, cudaimpl._generic_array
    target = ""

    def note_target(lower: Any, wanted: Any, statement: Any) -> Any:
        nonlocal target
        target = statement.target.unversioned_name
        return lower_assign(lower, wanted, statement)

    def named(context: Any, builder: Any, shape: Any, dtype: Any, symbol_name: str, *rest: Any, **more: Any) -> Any:
        name = f"{target}.{symbol_name}" if target.isidentifier() else symbol_name
        return make_array(context, builder, shape, dtype, name, *rest, **more)

    lowering.Lower.lower_assign = note_target
    cudaimpl._generic_array = named


def adapt(cuda: Any) -> None:
    import numba
    from numba.core import lowering
    from numba.cuda import compiler, cudaimpl, dispatcher
    from numba.cuda.cudadrv import devicearray, driver, nvvm

    is_built_in = "numba_cuda" not in cuda.__file__
    warn_if_untested("numba-cuda", f"of Numba {numba.__version__}" if is_built_in
                     else importlib.metadata.version("numba-cuda"), TESTED)
    _keep_first_versions(driver)
    _give_lines(compiler, dispatcher)
    _show_ptx(cuda, compiler, dispatcher)
    _mark_library_code(nvvm, os.path.dirname(numba.__file__))
    _name_arrays(devicearray)
    _name_shared_arrays(lowering, cudaimpl)
