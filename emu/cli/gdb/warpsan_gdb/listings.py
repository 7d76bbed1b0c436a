"""The tables of 'info cuda'. A star marks the row with the focus."""

from __future__ import annotations

import itertools
from typing import Callable, Iterable, Sequence

import gdb

from .focus import focus, require_state
from .tables import WARP_SIZE, Block, Thread

Row = tuple[bool, Sequence[object]]


def print_table(titles: Sequence[str], rows: Iterable[Row]) -> None:
    lines = [[" ", *titles]] + [["*" if marked else " ", *map(str, cells)] for marked, cells in rows]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths)).rstrip())


def resident_blocks() -> list[Block]:
    blocks = require_state().blocks
    if not blocks:
        raise gdb.GdbError("No kernel that was built with -G is running.")
    return blocks


def whereabouts() -> Callable[[Thread], tuple[str, str]]:
    """Looks each place up once: a grid may have thousands of threads."""
    known: dict[object, tuple[str, str]] = {}

    def look_up(thread: Thread) -> tuple[str, str]:
        key = (thread.status, thread.code)
        if key not in known:
            known[key] = (thread.status.value, focus.place_of(thread))
        return known[key]

    return look_up


def by_place(threads: Iterable[Thread]) -> dict[tuple[str, str], list[Thread]]:
    where = whereabouts()
    groups: dict[tuple[str, str], list[Thread]] = {}
    for thread in threads:
        groups.setdefault(where(thread), []).append(thread)
    return groups


def kernels() -> None:
    """List the kernels that are running."""
    current = focus.current()
    launches = [list(blocks) for _, blocks in itertools.groupby(resident_blocks(), lambda block: block.launch)]
    print_table(
        ("Kernel", "GridDim", "BlockDim", "Resident", "Name"),
        ((current is not None and current.block in blocks,
          (blocks[0].launch, blocks[0].grid_dim, blocks[0].dim, len(blocks), blocks[0].kernel)) for blocks in launches))


def blocks() -> None:
    """List the blocks that have started and not ended, with where their threads are."""
    current = focus.current()
    print_table(
        ("Kernel", "BlockIdx", "Count", "State", "Where"),
        ((current in group, (block.launch, block.index, len(group), *place))
         for block in resident_blocks() for place, group in by_place(block.threads()).items()))


def threads() -> None:
    """List the threads of those blocks, with where each waits."""
    current = focus.current()
    runs = ((place, list(run))
            for block in resident_blocks() for place, run in itertools.groupby(block.threads(), whereabouts()))
    print_table(
        ("Kernel", "BlockIdx", "ThreadIdx", "To", "Count", "State", "Where"),
        ((current in run, (run[0].block.launch, run[0].block.index, run[0].index, run[-1].index, len(run), *place))
         for place, run in runs))


def warps() -> None:
    """List the warps of the block in focus, with the lanes that are at each place."""
    current = focus.require()
    print_table(
        ("Warp", "Lanes", "State", "Where"),
        ((current in group, (group[0].warp, f"{sum(1 << thread.lane for thread in group):#010x}", *place))
         for first in range(0, current.block.dim.volume, WARP_SIZE)
         for place, group in by_place(current.block.threads(first, WARP_SIZE)).items()))


def lanes() -> None:
    """List the lanes of the warp in focus."""
    current = focus.require()
    where = whereabouts()
    print_table(
        ("Lane", "ThreadIdx", "State", "Where"),
        ((thread == current, (thread.lane, thread.index, *where(thread)))
         for thread in current.block.threads(current.warp * WARP_SIZE, WARP_SIZE)))
