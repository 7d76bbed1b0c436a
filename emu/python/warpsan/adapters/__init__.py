"""One module for each part of a framework that is patched. No other code touches a framework's private parts."""

import sys
from collections.abc import Sequence

from warpsan import runtime


def warn_if_untested(framework: str, version: str, tested: Sequence[str]) -> None:
    """`tested` has releases such as "2.13", each of which stands for its patch releases too."""
    if ".".join(version.split(".")[:2]) not in tested:
        text = f"{framework} {version} is untested; the tested versions are {', '.join(tested)}"
        print(f"warpsan: warning: {text}", file=sys.stderr)
        runtime.note(text)
