"""Prints half and bfloat16 values as numbers."""

from __future__ import annotations

import struct

import gdb


class NarrowFloat:
    def __init__(self, value: gdb.Value, is_half: bool) -> None:
        while value.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT:
            value = value[value.type.strip_typedefs().fields()[0]]
        self._bytes = struct.pack("<H", int(value))
        self._is_half = is_half

    def to_string(self) -> str:
        (number,) = struct.unpack("<e", self._bytes) if self._is_half else struct.unpack("<f", b"\0\0" + self._bytes)
        return f"{number:.5g}"


def printer_for(value: gdb.Value) -> NarrowFloat | None:
    name = value.type.strip_typedefs().tag
    return NarrowFloat(value, name == "__half") if name in ("__half", "__nv_bfloat16") else None
