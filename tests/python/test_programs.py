"""Each program in programs/ says in its first comments what must be found. With `fixed`, it must be clean."""
import re
from pathlib import Path

import pytest

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))


def comments(path, key):
    return re.findall(rf"^# {key}: (.+)$", path.read_text(), re.MULTILINE)


def assert_clean(result):
    assert (result.status, result.out, result.kinds) == (0, "ok\n", set()), result.err


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(warpsan, path):
    for arch in " ".join(comments(path, "archs") or ["sm_80"]).split():
        assert_clean(warpsan("run", f"-arch={arch}", path, "--", "fixed"))
    [kind] = comments(path, "expect")
    if kind == "clean":
        return
    result = warpsan("run", path)
    assert (result.status, result.kinds) == (66, {kind}), result.err
    marked = {(str(path), n) for n, line in enumerate(path.read_text().splitlines(), 1) if "<- here" in line}
    named = [(at["file"], at["line"]) for at in result.findings[0]["locations"]]
    assert set(named[:2 if kind.endswith("race") else 1]) <= marked, result.err
    for text in comments(path, "says"):
        assert text in result.err


@pytest.mark.parametrize("name", ["triton_softmax", "extension_transpose"])
def test_example_gives_the_tutorials_report(warpsan, root, name):
    example = f"kernels/python/{name}.py"
    assert_clean(warpsan("run", example, cwd=root))
    result = warpsan("run", "--jobs", "1", example, "--", "broken", cwd=root)
    assert result.status == 66
    assert result.err.splitlines()[0] in (root / "docs/tutorial/python.md").read_text()
