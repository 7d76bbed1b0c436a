"""Refuses libraries whose kernels NVIDIA's compiler has built. They would never run."""

import struct
from typing import Any

from warpsan import runtime


def section_names(path: str) -> list[bytes]:
    """Of a 64-bit ELF file; none for any other."""
    try:
        with open(path, "rb") as file:
            magic, table, entry_size, index = struct.unpack("<5s35xQ10xH2xH", file.read(64))
            if magic != b"\x7fELF\x02":
                return []
            file.seek(table + index * entry_size + 24)
            start, size = struct.unpack("<QQ", file.read(16))
            file.seek(start)
            return file.read(size).split(b"\0")
    except (OSError, struct.error, ValueError):
        return []  # The loader says what is wrong with it.


def refuse_those_of_nvcc(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook. Python names the file of an `import` only for an extension module."""
    if event != "import" and event != "ctypes.dlopen":
        return
    path = arguments[1] if event == "import" else arguments[0]
    if isinstance(path, str) and b".nv_fatbin" in section_names(path):
        runtime.refuse(f"'{path}' was built by NVIDIA's nvcc, and warpsan needs the source of its kernels. "
                       "Build it again under warpsan, as in `warpsan run setup.py -- build_ext --inplace --force`")
