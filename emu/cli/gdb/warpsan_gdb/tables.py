"""Reads the tables of runtime/debugger/tables.h from the program's memory."""

from __future__ import annotations

import enum
import struct
from dataclasses import dataclass, field
from typing import NamedTuple

import gdb

VERSION = 1
WORD = 8
WARP_SIZE = 32
RUNTIME_LIBRARY = "libwarpsan_runtime.so"


class Status(enum.Enum):
    """In the order of the runtime's."""

    UNSTARTED = "not started"
    RUNNING = "running"
    RETURNED = "returned"
    FAILED = "failed"
    BARRIER = "at a barrier"
    WARP_OPERATION = "at a warp operation"
    CONVERGENCE = "reconverging"
    LOOP = "in a waiting loop"
    TURN = "at an atomic or volatile"

    @property
    def waits(self) -> bool:
        return self not in (Status.UNSTARTED, Status.RUNNING, Status.RETURNED, Status.FAILED)


Reason = enum.Enum("Reason", "ERROR WARNING OTHER_ACCESS LAUNCH RESUMED RETURNED FAILED", start=0)


class Index(NamedTuple):
    x: int
    y: int
    z: int

    def __str__(self) -> str:
        return f"({self.x},{self.y},{self.z})"

    @property
    def volume(self) -> int:
        return self.x * self.y * self.z

    def at(self, linear: int) -> Index:
        return Index(linear % self.x, linear // self.x % self.y, linear // self.x // self.y)


def read_words(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"{count}Q", gdb.selected_inferior().read_memory(address, count * WORD))


def read_text(address: int) -> str:
    return gdb.Value(address).cast(gdb.lookup_type("char").pointer()).string(errors="replace")


@dataclass(frozen=True)
class Block:
    address: int
    launch: int
    kernel_name: int
    grid_dim: Index
    dim: Index
    index: Index
    thread_table: int

    @staticmethod
    def read(address: int) -> Block:
        w = read_words(address, 12)
        return Block(address, w[0], w[1], Index(*w[2:5]), Index(*w[5:8]), Index(*w[8:11]), w[11])

    @property
    def kernel(self) -> str:
        return read_text(self.kernel_name)

    def threads(self, first: int = 0, count: int | None = None) -> list[Thread]:
        count = min(self.dim.volume - first, count or self.dim.volume)
        w = read_words(self.thread_table + 4 * WORD * first, 4 * count)
        statuses = list(Status)
        return [Thread(self, first + n, statuses[w[4 * n]], *w[4 * n + 1:4 * n + 4]) for n in range(count)]

    def thread(self, linear: int) -> Thread:
        return self.threads(linear, 1)[0]


@dataclass(frozen=True)
class Thread:
    """Two are equal if they are the same thread, whatever it was doing when each was read."""

    block: Block
    linear: int
    status: Status = field(compare=False)
    code: int = field(compare=False)
    frame: int = field(compare=False)
    stack: int = field(compare=False)

    @property
    def index(self) -> Index:
        return self.block.dim.at(self.linear)

    @property
    def warp(self) -> int:
        return self.linear // WARP_SIZE

    @property
    def lane(self) -> int:
        return self.linear % WARP_SIZE

    def __str__(self) -> str:
        return f"block {self.block.index}, thread {self.index}"


def _thread(block: int, linear: int) -> Thread | None:
    return Block.read(block).thread(linear) if block else None


class State:
    """A snapshot of the runtime's."""

    def __init__(self, address: int) -> None:
        self._address = address
        self._words = read_words(address, 15)
        if self._words[0] != VERSION:
            raise gdb.GdbError("The program runs on another version of warpsan than this extension's.")

    @staticmethod
    def read() -> State | None:
        """None unless a program with warpsan's runtime is running."""
        try:
            return State(int(gdb.parse_and_eval("&__warpsan_debugger"))) if gdb.selected_thread() else None
        except gdb.error:
            return None

    def stop_for(self, stepped: Thread | None = None, awaited: Thread | None = None) -> None:
        names = [(each.block.address, each.linear) if each else (0, 0) for each in (stepped, awaited)]
        gdb.selected_inferior().write_memory(self._address + WORD, struct.pack("4Q", *names[0], *names[1]))

    @property
    def blocks(self) -> list[Block]:
        first, count = self._words[5:7]
        blocks = [Block.read(address) for address in read_words(first, count)] if count else []
        return sorted(blocks, key=lambda block: (block.launch, block.index[::-1]))

    @property
    def running(self) -> Thread | None:
        return _thread(*self._words[7:9])

    @property
    def host_thread(self) -> int:
        return self._words[9]

    @property
    def running_here(self) -> Thread | None:
        """The running thread, if gdb's selected thread is the one that runs it."""
        return self.running if gdb.selected_thread().ptid[1] == self.host_thread else None

    @property
    def reason(self) -> Reason:
        return Reason(self._words[10])

    @property
    def subject(self) -> Thread | None:
        return _thread(*self._words[11:13])

    @property
    def kind(self) -> str:
        return read_text(self._words[13])

    @property
    def other_access(self) -> str:
        return read_text(self._words[14])
