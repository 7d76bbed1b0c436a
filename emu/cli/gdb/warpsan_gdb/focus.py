"""The GPU thread that commands are about."""

from __future__ import annotations

import gdb

from . import frames
from .tables import State, Status, Thread


def place(line: gdb.Symtab_and_line) -> str:
    return f"{line.symtab.filename}:{line.line}" if line.symtab is not None else ""


def describe(thread: Thread) -> str:
    return f"CUDA kernel {thread.block.launch}, {thread}, warp {thread.warp}, lane {thread.lane}"


def require_state() -> State:
    state = State.read()
    if state is None:
        raise gdb.GdbError("No program that warpsan built is running.")
    return state


class Focus:
    def __init__(self) -> None:
        self.announced: Thread | None = None
        self._running_place = ""

    def current(self) -> Thread | None:
        state = State.read()
        return (frames.visitor.thread or state.running_here) if state is not None else None

    def require(self) -> Thread:
        require_state()
        thread = self.current()
        if thread is None:
            raise gdb.GdbError("The focus is on the host; 'info cuda threads' lists the GPU threads.")
        return thread

    def place_of(self, thread: Thread) -> str:
        if thread.status is not Status.RUNNING:
            return place(gdb.find_pc_line(thread.code - 1)) if thread.status.waits else ""
        if frames.visitor.thread is None:
            frame = frames.innermost_device_frame()
            self._running_place = place(frame.find_sal()) if frame is not None else ""
        return self._running_place

    def announce(self, thread: Thread | None) -> None:
        if thread is not None and thread != self.announced:
            print(f"[Switching focus to {describe(thread)}]")
        self.announced = thread

    def move_to(self, thread: Thread) -> None:
        """Selects its innermost frame. The program is not changed."""
        if thread.status is Status.UNSTARTED:
            raise gdb.GdbError(f"{thread} has not started; 'break LINE if {condition_for(thread)}' stops in it.")
        if thread.status in (Status.RETURNED, Status.FAILED):
            raise gdb.GdbError(f"{thread} has {thread.status.value}.")
        state = require_state()
        for host_thread in gdb.selected_inferior().threads():
            if host_thread.ptid[1] == state.host_thread:
                host_thread.switch()
        if state.running is not None:
            self.place_of(state.running)
        frames.visitor.visit(thread if thread.status.waits else None)
        frames.select_users_frame()
        self.announce(thread)


def condition_for(thread: Thread) -> str:
    block = thread.block
    return " && ".join(
        f"{name}.{axis} == {value}"
        for name, index, size in (("blockIdx", block.index, block.grid_dim), ("threadIdx", thread.index, block.dim))
        for axis, value, extent in zip("xyz", index, size) if extent > 1)


focus = Focus()
