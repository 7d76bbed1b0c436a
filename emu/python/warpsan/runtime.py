"""warpsan's runtime library: CUDA's APIs, and the functions of emu/abi/scripts.h."""

import atexit
import ctypes
import functools
import os
import sys
import threading
from collections.abc import Sequence
from typing import Any, NoReturn

from warpsan import settings
from warpsan.inline_sources import with_python_lines


class CudaError(RuntimeError):
    """A call of the driver API has failed."""


def strings(words: Sequence[str]) -> Any:
    """As a C array that ends with a null pointer."""
    return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words), None)


_filtered = threading.local()


@ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)  # type: ignore[untyped-decorator]
def _add_python_lines(source: bytes) -> int:
    _filtered.source = ctypes.create_string_buffer(os.fsencode(with_python_lines(os.fsdecode(source))))
    return ctypes.addressof(_filtered.source)


@functools.cache
def library() -> ctypes.CDLL:
    """Loads it, which starts this process's part of the report."""
    loaded = ctypes.CDLL(str(settings.RUNTIME))
    loaded["__warpsan_choose_arch"](settings.ARCH)
    loaded["__warpsan_name_python_lines"](strings(settings.library_folders()))
    # What is freed from then on is freed by no line of the script.
    atexit.register(loaded["__warpsan_name_python_lines"], None)
    loaded["__warpsan_filter_sources"](_add_python_lines)
    # The C library's own would end the process without its report.
    os._exit = loaded["_exit"]
    return loaded


def getenv(name: str) -> str:
    function = ctypes.CDLL(None).getenv
    function.restype = ctypes.c_char_p
    return os.fsdecode(function(name.encode()) or b"")


def note(text: str) -> None:
    """Adds a line to the run's summary."""
    library()["__warpsan_note"](os.fsencode(text))


def refuse(reason: str) -> NoReturn:
    """Ends the process with status 2. The script could catch an exception, and go on unchecked."""
    sys.stdout.flush()
    library()["__warpsan_refuse"](os.fsencode(f"error: {reason}"))
    raise AssertionError("unreachable")


def call(function: str, *arguments: object) -> None:
    """Calls the runtime API or the driver API."""
    code = getattr(library(), function)(*arguments)
    if code != 0:
        text = ctypes.c_char_p()
        library().cuGetErrorString(code, ctypes.byref(text))
        raise CudaError(f"CUDA error in {function}: {(text.value or b'unknown').decode()}")


def ask(function: str, *arguments: object) -> int:
    """The same, for a function whose first parameter receives an int."""
    answer = ctypes.c_int()
    call(function, ctypes.byref(answer), *arguments)
    return answer.value


def name_allocation(address: int, dtype: object, kind: str, shape: Sequence[int]) -> None:
    """Reports then call it "the 32-byte float32 array of shape (8,)"."""
    title = f"{dtype} {kind} of shape {tuple(shape)}"
    library()["__warpsan_name_allocation"](ctypes.c_void_p(address), title.encode())


def read_product(function: str, program: ctypes.c_void_p) -> bytes:
    """For a function such as nvrtcGetPTX, whose twin nvrtcGetPTXSize says how much room it needs."""
    size = ctypes.c_size_t()
    getattr(library(), function + "Size")(program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    getattr(library(), function)(program, text)
    return text.value


def compile_ir(ir: bytes, options: Sequence[str]) -> bytes:
    """An image for cuModuleLoadData, through our libNVVM."""
    nvvm, program = library(), ctypes.c_void_p()
    nvvm.nvvmCreateProgram(ctypes.byref(program))
    nvvm.nvvmAddModuleToProgram(program, ir, ctypes.c_size_t(len(ir)), None)
    failed = nvvm.nvvmCompileProgram(program, len(options), strings(options))
    result = read_product("nvvmGet" + ("ProgramLog" if failed else "CompiledResult"), program)
    nvvm.nvvmDestroyProgram(ctypes.byref(program))
    if failed:
        refuse(f"cannot compile a kernel:\n{os.fsdecode(result)}")
    return result
