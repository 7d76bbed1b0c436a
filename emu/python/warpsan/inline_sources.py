"""Finds the lines of a Python file at which CUDA source stands as a string, so that findings can name them."""

import collections
import os
import sys
import traceback
from collections.abc import Iterator

from warpsan import settings

Place = tuple[str, int]  # A file, and the index of a line in it.

# Shorter lines, such as `}`, stand in too many places to tell anything.
SHORTEST_TELLING_LINE = 8


def _users_files() -> Iterator[str]:
    """Those on the stack, innermost first, and then those of the other modules."""
    names: list[object] = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(None)]
    names += [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    libraries = tuple(folder + os.sep for folder in settings.library_folders())
    paths = (os.path.abspath(name) for name in names if isinstance(name, str) and name.endswith(".py"))
    return (path for path in dict.fromkeys(paths) if not path.startswith(libraries) and os.path.isfile(path))


def _read(path: str) -> list[str]:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return [line.strip() for line in file]


def _directive(place: Place) -> str:
    near = os.path.relpath(place[0])
    name = os.fsencode(place[0] if near.startswith("..") else near)
    escaped = "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in name)
    return f'#line {place[1] + 1} "{escaped}"'


class Index:
    def __init__(self, files: dict[str, list[str]]) -> None:
        self._files = files
        self._places: dict[str, list[Place]] = collections.defaultdict(list)
        for path, lines in files.items():
            for number, line in enumerate(lines):
                self._places[line].append((path, number))

    def _run_from(self, place: Place, lines: list[str]) -> int:
        return sum(a == b for a, b in zip(self._files[place[0]][place[1]:], lines))

    def holds(self, place: Place | None, line: str) -> bool:
        """The first and last lines of a string share theirs with Python code."""
        return place is not None and line in "".join(self._files[place[0]][place[1]:place[1] + 1])

    def place_of(self, lines: list[str], expected: Place | None) -> Place | None:
        """Of the first line: where most of those after it follow too. `expected` wins if it fits."""
        if len(lines[0]) < SHORTEST_TELLING_LINE or self.holds(expected, lines[0]):
            return expected
        places = self._places.get(lines[0]) or [place for text, its_places in self._places.items()
                                                if lines[0] in text for place in its_places]
        return max(places, key=lambda place: self._run_from(place, lines), default=expected)


def add_line_directives(source: str, index: Index) -> str:
    """A line that formatting has changed counts on from the one before it."""
    lines = source.split("\n")
    stripped = [line.strip() for line in lines]
    marked: list[str] = []
    expected: Place | None = None
    found = []
    for number, line in enumerate(lines):
        is_continued = number > 0 and stripped[number - 1].endswith("\\")
        place = expected if is_continued else index.place_of(stripped[number:], expected)
        if place is not None and expected is None and place[1] >= number:
            marked.insert(0, _directive((place[0], place[1] - number)))
        elif place is not None and place != expected:
            marked.append(_directive(place))
        marked.append(line)
        if len(stripped[number]) >= SHORTEST_TELLING_LINE:
            found.append(index.holds(place, stripped[number]))
        expected = None if place is None else (place[0], place[1] + 1)
    # A library's template may share a line or two with the user's files.
    return "\n".join(marked) if 3 * sum(found) >= len(found) else source


def with_python_lines(source: str) -> str:
    """The same source, with a `#line` wherever it stands in one of the user's files."""
    return add_line_directives(source, Index({path: _read(path) for path in _users_files()}))
