"""Python runs this at its start, since `warpsan run` puts this folder on PYTHONPATH.

So the processes that a script starts are checked too.
"""

import importlib.machinery
import importlib.util
import os
import sys


def _run_the_one_that_this_hides() -> None:
    here = os.path.dirname(__file__)
    spec = importlib.machinery.PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != here])
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


# Under `warpsan debug`, gdb's own interpreter comes here as well.
if "_gdb" not in sys.builtin_module_names:
    try:
        from warpsan.startup import start

        start()
    except Exception as error:  # Python would print it and go on, unchecked.
        print(f"warpsan: error: cannot check programs in {sys.executable}: {error!r}", file=sys.stderr, flush=True)
        os._exit(2)
_run_the_one_that_this_hides()
