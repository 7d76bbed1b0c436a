"""Has torch.utils.cpp_extension build with warpsan's compiler."""

import functools
import inspect
import os
from typing import Any

from warpsan import settings
from warpsan.inline_sources import with_python_lines

NATIVE = settings.PACKAGE / "native"


def _name_python_lines(load_inline: Any) -> Any:
    @functools.wraps(load_inline)
    def marked(*arguments: Any, **options: Any) -> Any:
        given = inspect.signature(load_inline).bind(*arguments, **options).arguments
        for name in ["cpp_sources", "cuda_sources"]:
            if sources := given.get(name):
                given[name] = list(map(with_python_lines, [sources] if isinstance(sources, str) else sources))
        return load_inline(**given)

    return marked


def adapt(cpp_extension: Any) -> None:
    os.environ.update(CXX=str(NATIVE / "c++"), TORCH_DONT_CHECK_COMPILER_ABI="1",
                      TORCH_EXTENSIONS_DIR=str(settings.BUILDS / "extensions"))
    os.environ.pop("PYTORCH_NVCC", None)
    own_paths = cpp_extension.include_paths
    cpp_extension.include_paths = lambda *arguments, **options: [*own_paths(*arguments, **options),
                                                                 str(NATIVE / "include")]
    cpp_extension.load_inline = _name_python_lines(cpp_extension.load_inline)
