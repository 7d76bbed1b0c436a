"""Stops Triton's compiler at its LLVM IR, before the optimiser, and has our driver load that."""

import os
import re
from typing import Any

from warpsan import runtime, settings
from warpsan.adapters import warn_if_untested

TESTED = ["3.6"]
PTX_VERSION = 86


def prepare(_: Any) -> None:
    if os.environ.get("TRITON_INTERPRET", "0") != "0":
        runtime.refuse("with TRITON_INTERPRET, Triton runs no kernel that warpsan could check; unset it")
    os.environ["TRITON_CACHE_DIR"] = str(settings.BUILDS / "triton")
    os.environ.pop("TRITON_DISABLE_LINE_INFO", None)


def _stop_at_ir(stages: dict[str, Any]) -> None:
    lower_to_ir = stages["llir"]

    def ir(module: Any, metadata: dict[str, Any]) -> Any:
        # Its IR has no names for them.
        header = re.search(r"tt\.func public .*", str(module))
        metadata["parameter_names"] = re.findall(r"%([\w.]+): ", header[0]) if header else []
        return lower_to_ir(module, metadata)

    def binary(text: str, metadata: dict[str, Any]) -> bytes:
        header = re.search(r'^define ptx_kernel void @"?(\w+)"?\((.*)\) ', text, re.MULTILINE)
        assert header is not None
        metadata["name"] = header[1]
        metadata["parameter_types"] = [each.split()[0] for each in header[2].split(", ")]
        metadata["ir_lines"] = text.count("\n")
        options = [f"-arch=sm_{metadata['target'].arch}{'a' if metadata['target'].arch >= 90 else ''}",
                   f"-parameters={','.join(metadata['parameter_names'])}"]
        return f"; {' '.join(options)}\n{text}".encode()

    del stages["ptx"]
    stages.update(llir=ir, cubin=binary)


def adapt(triton: Any) -> None:
    warn_if_untested("Triton", triton.__version__, TESTED)
    from triton.backends.nvidia import compiler

    from warpsan.adapters import triton_autotuning, triton_driver

    add_stages = compiler.CUDABackend.add_stages

    def add_our_stages(backend: Any, stages: dict[str, Any], *arguments: Any) -> None:
        add_stages(backend, stages, *arguments)
        _stop_at_ir(stages)

    compiler.CUDABackend.add_stages = add_our_stages
    compiler.llvm.optimize_module = lambda *_, **__: None
    # Neither NVIDIA's assembler nor its libdevice is used.
    compiler.get_ptxas_version = lambda *_: "warpsan"
    compiler.get_ptx_version_from_options = lambda *_: PTX_VERSION
    triton.knobs.nvidia.libdevice_path = os.devnull
    link = compiler.llvm.link_extern_libs
    compiler.llvm.link_extern_libs = lambda module, paths: link(module, [p for p in paths if "libdevice" not in p
                                                                         and p != os.devnull])
    triton_driver.install()
    triton_autotuning.install()
