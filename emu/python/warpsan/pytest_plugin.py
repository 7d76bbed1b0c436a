"""A finding fails the test that caused it, and the other tests go on. `warpsan run` loads this plugin.

Each phase of a test is a *trial*: see emu/testing/warpsan/trial.h.
"""

import ctypes
import os
from collections.abc import Generator
from typing import Any

import pytest

from warpsan import runtime

COUNT_WITHOUT_PRINTING = 1
ERRORS = pytest.StashKey[list[str]]()  # Of the phase that has just ended.


class _Finding(ctypes.Structure):
    _fields_ = [*((name, ctypes.c_char_p) for name in ["kind", "message", "text", "file"]), ("line", ctypes.c_uint)]


_Judge = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(_Finding), ctypes.c_size_t)


def _end_trial() -> list[tuple[bool, str]]:
    """The text of each finding, and whether it is an error."""
    library = runtime.library()
    found: list[tuple[bool, str]] = []

    def judge(_: object, findings: Any, count: int) -> int:
        found.extend((bool(library["__warpsan_is_error"](each.kind)), os.fsdecode(each.text))
                     for each in findings[:count])
        return COUNT_WITHOUT_PRINTING

    library["__warpsan_end_trial"](_Judge(judge), None)
    return found


def _trial(item: pytest.Item) -> Generator[None, object, object]:
    current_seed = runtime.library()["__warpsan_current_seed"]
    current_seed.restype = ctypes.c_uint64
    runtime.library()["__warpsan_begin_trial"](ctypes.c_uint64(current_seed()))
    try:
        return (yield)
    finally:
        found = _end_trial()
        item.stash[ERRORS] = [text for is_error, text in found if is_error]
        for is_error, text in found:
            if not is_error:
                item.warn(pytest.PytestWarning(f"warpsan:\n{text}"))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if errors := item.stash.get(ERRORS, []):
        # The test's own exception, if any, is mostly a consequence.
        report.longrepr = "\n".join([*errors, report.longreprtext])
        report.outcome = "failed"
        vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, object, object]:
    return (yield from _trial(item))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    return (yield from _trial(item))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, object, object]:
    return (yield from _trial(item))
