"""The 'cuda' command."""

from __future__ import annotations

import re

import gdb

from .focus import describe, focus
from .listings import resident_blocks
from .tables import WARP_SIZE, Block, Index, Status, Thread

COORDINATE = re.compile(r"\s*(kernel|block|thread|warp|lane)\s*(?:\(?\s*([0-9]+(?:\s*,\s*[0-9]+){0,2})\s*\)?)?\s*")


def read_coordinates(text: str) -> dict[str, Index]:
    if COORDINATE.sub("", text):
        raise gdb.GdbError("Usage: cuda [kernel N] [block X,Y,Z] [thread X,Y,Z | warp N lane N]")
    return {name: Index(*[*map(int, numbers.split(",")), 0, 0][:3])
            for name, numbers in COORDINATE.findall(text) if numbers}


def find_block(wanted: dict[str, Index], current: Thread | None) -> Block:
    blocks = resident_blocks()
    near = current.block if current is not None else blocks[0]
    launch = wanted["kernel"].x if "kernel" in wanted else near.launch
    index = wanted.get("block", near.index if launch == near.launch else None)
    for block in blocks:
        if block.launch == launch and index in (None, block.index):
            return block
    what = f"Kernel {launch}" if index is None else f"Block {index} of kernel {launch}"
    raise gdb.GdbError(f"{what} has ended or not started; 'info cuda blocks' lists those that run.")


def find_thread(wanted: dict[str, Index], current: Thread | None) -> Thread:
    block = find_block(wanted, current)
    threads = block.threads()
    if "thread" in wanted:
        found = [each for each in threads if each.index == wanted["thread"]]
    else:
        warp = wanted["warp"].x if "warp" in wanted else current.warp if current and "lane" in wanted else None
        found = [each for each in threads if warp in (None, each.warp)]
        found = [each for each in found if "lane" not in wanted or each.linear % WARP_SIZE == wanted["lane"].x]
    if not found:
        raise gdb.GdbError(f"There is no such thread in a block of {block.dim}.")
    live = [each for each in found if each.status.waits or each.status is Status.RUNNING]
    return next((each for each in live if current and each.lane == current.lane), (live or found)[0])


def cuda(arguments: str) -> None:
    """Show the GPU thread in focus, or choose another.
Usage: cuda [kernel N] [block X,Y,Z] [thread X,Y,Z | warp N lane N]
Backtraces, variables and steps are then that thread's."""
    wanted = read_coordinates(arguments.strip())
    if not wanted:
        print(describe(focus.require()))
        return
    focus.announced = None
    focus.move_to(find_thread(wanted, focus.current()))
    gdb.execute("frame")
