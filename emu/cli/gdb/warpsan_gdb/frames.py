"""Stacks: finds the user's frames, shows those of a waiting thread, and cuts backtraces to device code."""

from __future__ import annotations

import itertools
import os
from typing import Iterable, Iterator, NamedTuple

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]
from gdb.unwinder import Unwinder  # type: ignore[attr-defined]

from .tables import RUNTIME_LIBRARY, Thread

TOOLKIT = os.path.realpath(os.path.join(os.path.dirname(__file__), "../../.."))

# The program counter, the frame pointer and the stack pointer.
REGISTERS = {"i386:x86-64": ("rip", "rbp", "rsp"), "aarch64": ("pc", "x29", "sp")}


class FrameId(NamedTuple):
    sp: gdb.Value
    pc: gdb.Value


class Visitor(Unwinder):  # type: ignore[misc]
    """Makes a waiting thread's innermost frame the caller of the real one, so no register need be changed."""

    def __init__(self) -> None:
        super().__init__("warpsan")
        self.thread: Thread | None = None
        self.real_stack = 0

    def visit(self, thread: Thread | None) -> None:
        if self.thread is None and thread is None:
            return
        self.thread = None
        gdb.invalidate_cached_frames()
        self.real_stack = int(gdb.newest_frame().read_register("sp"))
        self.thread = thread
        gdb.invalidate_cached_frames()

    def hides(self, frame: gdb.Frame | gdb.PendingFrame) -> bool:
        return self.thread is not None and int(frame.read_register("sp")) == self.real_stack

    def __call__(self, pending_frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        if self.thread is None or not self.hides(pending_frame):
            return None
        # gdb insists that a caller's stack lies above its callee's.
        lowest = gdb.Value(16).cast(pending_frame.read_register("sp").type)
        info = pending_frame.create_unwind_info(FrameId(lowest, pending_frame.read_register("pc")))
        values = (self.thread.code, self.thread.frame, self.thread.stack)
        for name, value in zip(REGISTERS[pending_frame.architecture().name()], values):
            info.add_saved_register(name, gdb.Value(value).cast(pending_frame.read_register(name).type))
        return info


visitor = Visitor()


def symbols_of(frame: gdb.Frame) -> Iterator[gdb.Symbol]:
    try:
        block: gdb.Block | None = frame.block()
    except RuntimeError:
        return
    while block is not None and not block.is_static:
        yield from block  # type: ignore[misc]
        block = block.superblock if block.function is None else None


def is_device_code(frame: gdb.Frame) -> bool:
    return any(each.name == "threadIdx" and "cuda_index" in str(each.type) for each in symbols_of(frame))


def is_runtime(frame: gdb.Frame) -> bool:
    return (gdb.solib_name(int(frame.pc())) or "").endswith(RUNTIME_LIBRARY)


def is_users(frame: gdb.Frame) -> bool:
    source = frame.find_sal().symtab
    if source is None or is_runtime(frame) or "__device_stub__" in (frame.name() or ""):
        return False
    path = os.path.realpath(source.fullname())
    return os.path.exists(path) and not path.startswith((TOOLKIT + "/", "/usr/include/", "/usr/lib/"))


def visible_frames() -> Iterator[gdb.Frame]:
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame is not None:
        if not visitor.hides(frame):
            yield frame
        frame = frame.older()


def innermost_device_frame() -> gdb.Frame | None:
    return next((frame for frame in visible_frames() if is_device_code(frame)), None)


def select_users_frame() -> None:
    frame = innermost_device_frame() or next((frame for frame in visible_frames() if is_users(frame)), None)
    if frame is not None:
        frame.select()


class ShortName(FrameDecorator):  # type: ignore[misc]
    """Without its parameter types, as in a backtrace that no filter has touched."""

    def function(self) -> str | None:
        frame: gdb.Frame = self.inferior_frame()
        return frame.name()


class DeviceFrames:
    """A frame filter: the backtrace of a GPU thread goes from its own code to its kernel."""

    name = "warpsan"
    priority = 100
    enabled = True

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        if innermost_device_frame() is None:
            if gdb.newest_frame().name() == "__warpsan_debug_stop":
                frames = itertools.dropwhile(lambda each: is_runtime(each.inferior_frame()), frames)
            return (ShortName(each) if each.inferior_frame().name() else each for each in frames)
        shown = (each for each in frames if not visitor.hides(each.inferior_frame()))
        from_device = itertools.dropwhile(lambda each: not is_device_code(each.inferior_frame()), shown)
        return map(ShortName, itertools.takewhile(lambda each: not is_runtime(each.inferior_frame()), from_device))
