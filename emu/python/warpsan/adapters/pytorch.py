"""Gives a CPU build of PyTorch the device "cuda". The C++ that does it is in ../native/."""

import atexit
import ctypes
import fcntl
import functools
import hashlib
import os
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

from warpsan import runtime, settings
from warpsan.adapters import warn_if_untested

TESTED = ["2.13"]
NATIVE = settings.PACKAGE / "native"

native: Any = None  # Set before PyTorch's own code runs.


def _build(torch_folder: Path, version: str) -> Path:
    """Compiles the native part against this PyTorch, unless that is in the cache."""
    files = [Path(__file__), *sorted(path for path in NATIVE.rglob("*") if path.is_file())]
    recipe = [os.fsencode(f"{torch_folder} {version} {settings.RUNTIME}"), *(path.read_bytes() for path in files)]
    folder = settings.BUILDS.parent / f"torch-{hashlib.sha256(b''.join(recipe)).hexdigest()[:16]}"
    folder.mkdir(exist_ok=True)
    os.utime(folder)
    library = folder / "libwarpsan_torch.so"
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if library.exists():
            return library
        if sys.stderr.isatty():
            print(f"warpsan: compiling the adapter for PyTorch {version}, once", file=sys.stderr)
        headers = [NATIVE / "include", settings.HOME / "include", torch_folder / "include", Path(sys.prefix, "include")]
        # As one unit, since reading PyTorch's headers is most of the work.
        source = "".join(f'#include "{path.name}"\n' for path in NATIVE.glob("*.cpp"))
        command = [settings.CLANG, "-std=c++20", "-O1", "-DNDEBUG", "-fPIC", "-shared", "-fuse-ld=lld", "-w",
                   f"-I{NATIVE}", *(f"-isystem{each}" for each in headers), "-xc++", "-", "-xnone",
                   str(settings.RUNTIME), f"-L{torch_folder / 'lib'}", "-ltorch_cpu", "-lc10",
                   "-Xlinker", "-rpath", "-Xlinker", str(torch_folder / "lib"), "-o", f"{library}.part"]
        subprocess.run(command, input=source.encode(), check=True)
        os.rename(f"{library}.part", library)
    return library


def load_device(torch: Any) -> None:
    """PyTorch asks only once whether it has a GPU, so this comes before its first line."""
    global native
    folder = Path(torch.__file__).parent
    about = runpy.run_path(str(folder / "version.py"))
    if about["cuda"] or about["hip"]:
        runtime.refuse(f"PyTorch {about['__version__']} in {folder} is built for a GPU, and its kernels have no "
                       "source to check. Install its CPU build, such as conda-forge's 'pytorch=*=cpu*'")
    warn_if_untested("PyTorch", about["__version__"], TESTED)
    native = ctypes.CDLL(str(_build(folder, about["__version__"])), ctypes.RTLD_GLOBAL)
    native.warpsan_torch_start()
    atexit.register(native.warpsan_torch_stop)
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(settings.BUILDS / "inductor")
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    os.environ["TORCHINDUCTOR_USE_STATIC_CUDA_LAUNCHER"] = "0"


def _watch_direct_reads(torch: Any, method: str) -> None:
    """These read a pinned tensor with no operator."""
    original = getattr(torch.Tensor, method)

    @functools.wraps(original)
    def watched(tensor: Any, *arguments: Any, **options: Any) -> Any:
        native.warpsan_torch_host_reads(ctypes.c_void_p(tensor._cdata))
        return original(tensor, *arguments, **options)

    setattr(torch.Tensor, method, watched)


def _allow_storage_on_device(torch: Any) -> None:
    """torch.load and deepcopy make storages directly, which the CPU build does only for the CPU."""

    def new(cls: Any, *arguments: Any, **options: Any) -> Any:
        device = options.get("device")
        if device is None or torch.device(device).type != "cuda":
            return torch._C.StorageBase.__new__(cls, *arguments, **options)
        contents = arguments[0] if arguments else 0
        make = torch.empty if isinstance(contents, int) else torch.tensor
        return make(contents, dtype=torch.uint8, device=device).untyped_storage()

    torch.UntypedStorage.__new__ = new


def _add_recurrent_cells(torch: Any) -> None:
    """LSTM and GRU call these for any CUDA tensor, and only a GPU has kernels for them."""

    def with_bias(gates: Any, bias: Any) -> Any:
        return gates if bias is None else gates + bias

    def lstm(inputs: Any, hidden: Any, cell: Any, input_bias: Any = None, hidden_bias: Any = None) -> Any:
        gates = with_bias(inputs, input_bias) + with_bias(hidden, hidden_bias)
        take, keep, new, show = gates.chunk(4, 1)
        cell = keep.sigmoid() * cell + take.sigmoid() * new.tanh()
        return show.sigmoid() * cell.tanh(), cell, gates

    def gru(inputs: Any, hidden: Any, state: Any, input_bias: Any = None, hidden_bias: Any = None) -> Any:
        x, h = with_bias(inputs, input_bias).chunk(3, 1), with_bias(hidden, hidden_bias).chunk(3, 1)
        new = (x[2] + (x[0] + h[0]).sigmoid() * h[2]).tanh()
        return new + (x[1] + h[1]).sigmoid() * (state - new), new

    for key in ["CUDA", "AutogradCUDA"]:
        torch.library.impl("aten::_thnn_fused_lstm_cell", key, lstm)
        torch.library.impl("aten::_thnn_fused_gru_cell", key, gru)


def _profile_cpu_only(torch: Any) -> None:
    """The profiler would otherwise warn at each operator that it cannot time the device."""
    profile = torch.autograd.profiler.profile
    original = profile.__init__

    @functools.wraps(original)
    def init(profiler: Any, *arguments: Any, **options: Any) -> None:
        original(profiler, *arguments, **options)
        if profiler.enabled and profiler.use_device == "cuda":
            profiler.profiler_kind = torch.autograd.ProfilerState.KINETO
            runtime.note("PyTorch's profiler has recorded only the CPU's times")

    profile.__init__ = init


def finish(torch: Any) -> None:
    torch.cuda.default_generators = tuple(torch.Generator(f"cuda:{n}") for n in range(torch.cuda.device_count()))
    for generator in torch.cuda.default_generators:
        native.warpsan_torch_adopt_generator(ctypes.c_void_p(generator._cdata))
    # The lines of a backward pass are then those of its caller, and one seed gives one order.
    torch.autograd.set_multithreading_enabled(False)
    torch._C._set_cudnn_enabled(False)
    _allow_storage_on_device(torch)
    _add_recurrent_cells(torch)
    _profile_cpu_only(torch)
    for method in ["numpy", "tolist"]:
        _watch_direct_reads(torch, method)
