"""Runs adapters when the script imports their frameworks, so that it pays for no others."""

import importlib
import sys
import traceback
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from warpsan import runtime


class Hook(NamedTuple):
    module: str  # The framework's.
    adapter: str  # A module of warpsan.adapters.
    before: str = ""  # Its functions to call, with the framework's module, around that module's own code.
    after: str = ""


def _run(hook: Hook, function: str, module: ModuleType) -> None:
    if not function:
        return
    try:
        runtime.library()
        getattr(importlib.import_module(f"warpsan.adapters.{hook.adapter}"), function)(module)
    except Exception:
        runtime.refuse(f"the adapter for {hook.module} has failed, so the program cannot be checked. "
                       f"docs/how-to/python.md lists the tested versions\n{traceback.format_exc()}")


class _Loader:
    """Stands in for a module's loader until the module is made."""

    def __init__(self, hook: Hook, spec: ModuleSpec) -> None:
        self._hook, self._spec = hook, spec
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = module.__loader__ = self._loader
        _run(self._hook, self._hook.before, module)
        self._loader.exec_module(module)
        _run(self._hook, self._hook.after, module)


class Finder:
    """Goes first in sys.meta_path, and leaves the finding to the others."""

    def __init__(self, hooks: Iterable[Hook]) -> None:
        self._hooks = {hook.module: hook for hook in hooks}
        self._looking_for: set[str] = set()  # Numba's finder asks all the others too.

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self._hooks or name in self._looking_for:
            return None
        self._looking_for.add(name)
        try:
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in sys.meta_path)), None)
        finally:
            self._looking_for.remove(name)
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(self._hooks[name], spec)  # type: ignore[assignment]
        return spec
