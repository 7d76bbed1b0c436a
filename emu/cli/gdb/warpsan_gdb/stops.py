"""What happens when the program stops: at a finding, at a launch, or anywhere else."""

from __future__ import annotations

from typing import Mapping, Sequence

import gdb

from . import frames
from .focus import focus
from .stepping import WayBack, serves_an_editor, stepping, users_breakpoints
from .tables import Reason, State, Status


class Choice(gdb.Parameter):
    """The first choice is the default."""

    def __init__(self, name: str, choices: Sequence[str], meaning: str) -> None:
        self.__doc__ = f"One of: {', '.join(choices)}."
        self.set_doc = f"Set {meaning}."
        self.show_doc = f"Show {meaning}."
        super().__init__(name, gdb.COMMAND_RUNNING, gdb.PARAM_ENUM, choices)
        self.value = choices[0]


class RuntimeStop(gdb.Breakpoint):
    def __init__(self, wanted: Mapping[Reason, tuple[Choice, Sequence[str]]]) -> None:
        super().__init__("__warpsan_debug_stop", internal=True)
        self.silent = not serves_an_editor()
        self._wanted = wanted

    def stop(self) -> bool:
        state = State.read()
        if state is None or state.reason not in self._wanted:
            return True
        choice, values = self._wanted[state.reason]
        return choice.value in values


class Stops:
    def __init__(self) -> None:
        self._other_access = ""
        self._reason: Reason | None = None

    def on_stop(self, event: gdb.events.StopEvent) -> None:
        stepping.end()
        state = State.read()
        if state is None:
            return
        hit = getattr(event, "breakpoints", [])
        self._reason = state.reason if any(isinstance(each, RuntimeStop) for each in hit) else None
        stepping.arrived = self._reason is Reason.RESUMED or any(isinstance(each, WayBack) for each in hit)
        if stepping.arrived:
            return
        if self._reason is not None:
            self._explain(state)
            return
        focus.announce(state.running_here)
        if state.running_here is not None and not frames.is_device_code(gdb.newest_frame()):
            frames.select_users_frame()
            gdb.execute("frame")

    def _explain(self, state: State) -> None:
        subject = state.subject
        if state.reason in (Reason.ERROR, Reason.WARNING):
            self._other_access = state.other_access
            hint = "; 'warpsan other' runs to the earlier access" if self._other_access else ""
            print(f"Stopped at a finding [{state.kind}]{hint}.")
        elif state.reason is Reason.OTHER_ACCESS:
            print("Stopped before the earlier access of the race; 'continue' runs to the later one.")
        elif state.reason is Reason.LAUNCH and subject is not None:
            print(f"Stopped at the launch of {subject.block.kernel}.")
        else:
            print(f"[{subject} has {'failed' if state.reason is Reason.FAILED else 'returned'}]")

        if subject is not None and (subject.status.waits or subject.status is Status.RUNNING):
            focus.announced = None if state.reason in (Reason.ERROR, Reason.WARNING) else focus.announced
            focus.move_to(subject)
        else:
            frames.select_users_frame()
            if "fiber_entry" in str([frame.name() for frame in frames.visible_frames()]) and not state.blocks:
                print("This kernel was built without -G, so its threads and variables cannot be shown.")
        gdb.execute("frame")

    def run_to_other_access(self) -> None:
        if not self._other_access:
            raise gdb.GdbError("The last finding was not a race between two threads of a launch.")
        paused = users_breakpoints()
        self._reason = None
        try:
            for point in paused:
                point.enabled = False
            gdb.execute(f"set environment WARPSAN_DEBUGGER {self._other_access}")
            gdb.execute("run")
        finally:
            gdb.execute("set environment WARPSAN_DEBUGGER 1")
            for point in paused:
                if point.is_valid():
                    point.enabled = True
        if self._reason is None and gdb.selected_thread() is None:
            raise gdb.GdbError("That access did not come again. Does the program depend on the time, or on its input?")


stops = Stops()
