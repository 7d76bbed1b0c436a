"""What the `warpsan` command has told this process. See emu/cli/script.cpp."""

import os
import shlex
import site
import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).parent
HOME = PACKAGE.parent.parent  # Laid out like a CUDA toolkit.
RUNTIME = HOME / "lib" / "libwarpsan_runtime.so"

ARCH = int(os.environ["WARPSAN_PYTHON_ARCH"])  # 80 for sm_80.
FLAGS = shlex.split(os.environ["WARPSAN_PYTHON_FLAGS"])  # nvcc's, from the command line.
CLANG = os.environ["WARPSAN_PYTHON_CLANG"]
BUILDS = Path(os.environ["WARPSAN_PYTHON_BUILDS"])  # For the frameworks' caches, apart from those of a real GPU.


def library_folders() -> list[str]:
    """The folders whose Python code is not the user's."""
    return [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), str(HOME)]
