"""Keeps a step on one GPU thread.

gdb steps over a barrier as over any call, and knows the thread again by its stack. But other threads run
meanwhile and must not stop at the user's breakpoints, and a thread must be in its own code to be stepped.
"""

from __future__ import annotations

import re

import gdb

from . import frames
from .focus import focus, require_state
from .tables import Reason, State, Thread

COMMANDS = ("next", "step", "nexti", "stepi", "finish", "until", "advance")


def serves_an_editor() -> bool:
    """The machine interface names no thread for a silent stop, and editors need one."""
    with open("/proc/self/cmdline", "rb") as arguments:
        return re.search(rb"\0--?i(nterpreter)?[=\0]mi\d?\0", arguments.read()) is not None


def users_breakpoints() -> list[gdb.Breakpoint]:
    return [each for each in gdb.breakpoints() if each.visible and each.enabled]


class Stepping:
    def __init__(self) -> None:
        self.thread: Thread | None = None
        self.arrived = False  # The last stop was one on the way to a step.
        self._on_the_way = False
        self._conditions: list[tuple[gdb.Breakpoint, str | None]] = []

    def may_stop(self) -> bool:
        return self.thread is None or require_state().running_here in (None, self.thread)

    def before_step(self) -> None:
        self.end()
        thread = focus.current()
        if thread is None:
            return
        state = require_state()
        if thread.status.waits:
            self._run(thread, awaited=thread)
        elif frames.is_runtime(gdb.newest_frame()) and state.reason is Reason.RETURNED and state.subject == thread:
            raise gdb.GdbError(f"{thread} has returned; choose another with 'cuda thread', or 'continue'.")
        own = frames.innermost_device_frame()
        if own is not None and own != gdb.newest_frame():
            way_back = WayBack(int(own.pc()))
            try:
                self._run(thread)
            finally:
                way_back.delete()
        self._begin(thread)

    def before_continue(self) -> None:
        """A step that gdb refused has not ended."""
        if not self._on_the_way:
            self.end()

    def end(self) -> None:
        for point, condition in self._conditions:
            if point.is_valid():
                point.condition = condition
        self._conditions = []
        state = State.read() if self.thread is not None else None
        if state is not None:
            state.stop_for()
        self.thread = None

    def _begin(self, thread: Thread, awaited: Thread | None = None) -> None:
        self.thread = thread
        require_state().stop_for(thread, awaited)
        for point in users_breakpoints():
            if point.type == gdb.BP_BREAKPOINT and not point.pending:
                own = point.condition
                point.condition = f"$_warpsan_may_stop() && ({own or 1})"
                self._conditions.append((point, own))

    def _run(self, thread: Thread, awaited: Thread | None = None) -> None:
        frames.visitor.visit(None)
        self._begin(thread, awaited)
        self.arrived = False
        self._on_the_way = True
        try:
            gdb.execute("continue")
        finally:
            self._on_the_way = False
        if not self.arrived:
            raise gdb.GdbError(f"{thread} did not get to its next line.")


class WayBack(gdb.Breakpoint):
    """Where the stepped thread comes back from the runtime."""

    def __init__(self, address: int) -> None:
        super().__init__(f"*{address:#x}", internal=True)
        self.silent = not serves_an_editor()

    def stop(self) -> bool:
        return stepping.may_stop()


class MayStop(gdb.Function):
    """False while a GPU thread other than the one that is being stepped runs."""

    def __init__(self) -> None:
        super().__init__("_warpsan_may_stop")

    def invoke(self, *args: gdb.Value) -> int:
        return int(stepping.may_stop())


stepping = Stepping()
