"""Registers the commands, settings and event handlers."""

from __future__ import annotations

from typing import Callable

import gdb
from gdb.unwinder import register_unwinder

from . import frames, listings, numbers, switching
from .focus import focus
from .stepping import COMMANDS, MayStop, stepping
from .stops import Choice, RuntimeStop, stops
from .tables import RUNTIME_LIBRARY, Reason


class Command(gdb.Command):
    def __init__(self, name: str, text: str | None, action: Callable[[str], None], prefix: bool = False) -> None:
        self.__doc__ = text
        self._action = action
        super().__init__(name, gdb.COMMAND_RUNNING, gdb.COMPLETE_COMMAND if prefix else gdb.COMPLETE_NONE, prefix)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self._action(argument)


def add_command(name: str, text: str | None, action: Callable[[], None]) -> None:
    def act(arguments: str) -> None:
        if arguments:
            raise gdb.GdbError(f"'{name}' takes no arguments.")
        action()

    Command(name, text, act)


def add_prefix(name: str, text: str) -> None:
    def act(arguments: str) -> None:
        if arguments:
            raise gdb.GdbError(f"Undefined command: '{name} {arguments}'. Try 'help {name}'.")
        gdb.execute(f"help {name}")

    Command(name, text, act, prefix=True)


def add_commands() -> None:
    Command("cuda", switching.cuda.__doc__, switching.cuda)
    add_prefix("info cuda", "List what runs on the modelled GPU.")
    for listing in (listings.kernels, listings.blocks, listings.threads, listings.warps, listings.lanes):
        add_command(f"info cuda {listing.__name__}", listing.__doc__, listing)
    add_prefix("warpsan", "Commands about findings. See also 'help cuda' and 'help info cuda'.")
    add_command("warpsan other", "Run the program again, to the earlier access of the last race.",
                stops.run_to_other_access)
    add_command("maintenance warpsan-step", "Prepare a step of the GPU thread in focus.", stepping.before_step)
    add_command("maintenance warpsan-continue", "Let every GPU thread stop at breakpoints.", stepping.before_continue)
    gdb.execute("define hook-continue\nmaintenance warpsan-continue\nend")
    for name in COMMANDS:
        gdb.execute(f"define hook-{name}\nmaintenance warpsan-step\nend")


def warn_about_copies(event: gdb.events.MemoryChangedEvent) -> None:
    """The compiler marks as const the variables of which gdb sees only a copy."""
    if focus.current() is None:
        return
    frame = gdb.selected_frame()
    for symbol in frames.symbols_of(frame):
        if not symbol.needs_frame or symbol.type is None or symbol.type != symbol.type.const():
            continue
        address = symbol.value(frame).address
        if address is not None and 0 <= int(event.address) - int(address) < symbol.type.sizeof:
            print(f"warning: gdb sees a copy of '{symbol.name}'; the program goes on with the old value.")


def on_resume(event: gdb.events.ContinueEvent) -> None:
    frames.visitor.thread = None


def on_exit(event: gdb.events.ExitedEvent) -> None:
    frames.visitor.thread = None
    focus.announced = None
    stepping.end()


def install() -> None:
    filters = gdb.frame_filters  # type: ignore[attr-defined]
    if "warpsan" in filters:
        return
    filters["warpsan"] = frames.DeviceFrames()
    register_unwinder(None, frames.visitor)
    gdb.pretty_printers.append(numbers.printer_for)
    MayStop()
    add_commands()
    for verb in ("set", "show"):
        add_prefix(f"{verb} cuda", "Settings for kernels.")
        add_prefix(f"{verb} warpsan", "Settings for findings.")
    launches = Choice("cuda break_on_launch", ("none", "application", "all"), "whether each launch stops the program")
    findings = Choice("warpsan stop", ("all", "errors", "none"), "which findings stop the program")
    wanted = {Reason.LAUNCH: (launches, ["application", "all"]), Reason.ERROR: (findings, ["all", "errors"]),
              Reason.WARNING: (findings, ["all"])}

    def on_library(event: gdb.events.NewObjFileEvent) -> None:
        if (event.new_objfile.filename or "").endswith(RUNTIME_LIBRARY) and not runtime_stops:
            runtime_stops.append(RuntimeStop(wanted))

    runtime_stops: list[RuntimeStop] = []
    gdb.events.new_objfile.connect(on_library)
    gdb.events.stop.connect(stops.on_stop)
    gdb.events.cont.connect(on_resume)
    gdb.events.exited.connect(on_exit)
    gdb.events.memory_changed.connect(warn_about_copies)
    gdb.execute("set environment WARPSAN_DEBUGGER 1")
    gdb.execute("set print thread-events off")
    gdb.execute("skip -rfunction ^__warpsan_", to_string=True)
