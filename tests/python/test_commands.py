"""The commands on Python programs, and what is refused."""
import json
import shutil
import subprocess

import pytest

NUMBA = """\
import numpy as np
from numba import cuda

@cuda.jit
def last(out, step):
    out[cuda.threadIdx.x * step] = cuda.threadIdx.x

def launch(step):
    out = cuda.to_device(np.zeros(64, np.int32))
    last[1, 64](out, step)
    return out.copy_to_host()
"""


def test_exceptions_arguments_and_status_pass_through(warpsan, tmp_path):
    (tmp_path / "a.py").write_text("import sys\nprint(__name__, sys.argv)\nsys.exit(7)\n")
    result = warpsan("run", "a.py", "--", "--seed", "b c")
    assert (result.status, result.out) == (7, "__main__ ['a.py', '--seed', 'b c']\n")
    assert "launched no kernel" in result.notes[0]
    (tmp_path / "b.py").write_text("1 / 0\n")
    result = warpsan("run", "b.py")
    assert result.status == 1 and "ZeroDivisionError" in result.err


@pytest.mark.parametrize("words, says", [(["absent.py"], "cannot read 'absent.py'"), (["--module"], "needs the name"),
                                         (["a.py", "b.cu"], "one file"), (["--ranks", "2", "a.py"], "--ranks")])
def test_bad_calls(warpsan, words, says):
    result = warpsan("run", *words)
    assert result.status == 2 and says in result.err


@pytest.mark.parametrize("package, version, says", [
    ("cupy", "", "PyCUDA"),
    ("torch", "__version__ = '2.13.0'; cuda = '13.0'; hip = None", "CPU build"),
    ("triton", "", "the adapter for triton has failed"),
])
def test_what_cannot_be_checked_is_refused_even_if_the_script_would_go_on(warpsan, tmp_path, package, version, says):
    (tmp_path / package).mkdir()
    (tmp_path / package / "__init__.py").write_text("")
    (tmp_path / package / "version.py").write_text(version)
    (tmp_path / "a.py").write_text(f"try:\n    import {package}\nexcept BaseException:\n    print('went on')\n")
    result = warpsan("run", "a.py")
    assert (result.status, result.out) == (2, "") and says in result.err


def test_untested_version_gets_a_warning(warpsan, tmp_path):
    (tmp_path / "a.py").write_text("import pycuda\npycuda.VERSION_TEXT = '2031.1'\nimport pycuda.compiler\n")
    result = warpsan("run", "a.py")
    assert result.status == 0 and "warning: PyCUDA 2031.1 is untested; the tested versions are 2025.1" in result.err


def test_binary_from_nvcc_is_refused(warpsan, tmp_path):
    (tmp_path / "k.c").write_text('__attribute__((section(".nv_fatbin"))) const char image[] = "x";\n')
    subprocess.run(["cc", "-shared", "k.c", "-o", "k.so"], cwd=tmp_path, check=True)
    (tmp_path / "a.py").write_text("import k\n")
    result = warpsan("run", "a.py")
    assert result.status == 2 and "built by NVIDIA's nvcc" in result.err


def test_source_as_people_save_it_with_every_report(warpsan, tmp_path):
    script = tmp_path / "my kernels" / "größe <1>.py"
    script.parent.mkdir()
    script.write_bytes(("\ufeff# Grüße\n" + NUMBA + "launch(0)\n").replace("\n", "\r\n").encode())
    name = "my kernels/größe <1>.py"
    result = warpsan("run", "--sarif", "s", "--html", "h", "--write-suppressions", "known", name)
    [finding] = result.findings
    assert (finding["kernel"], finding["locations"][0]["file"], finding["locations"][0]["line"]) == ("last", name, 7)
    assert len(json.loads((tmp_path / "s").read_text())["runs"][0]["results"]) == 1
    assert "größe &#60;1&#62;.py" in (tmp_path / "h").read_text()
    assert warpsan("run", "--suppress", "known", name).status == 0


def test_findings_of_a_child_process_and_before_os_exit_count(warpsan, tmp_path):
    (tmp_path / "child.py").write_text(NUMBA + "launch(0)\n")
    (tmp_path / "a.py").write_text("import os, subprocess, sys\n"
                                   "subprocess.run([sys.executable, 'child.py'], env=dict(os.environ))\nos._exit(0)\n")
    result = warpsan("run", "a.py")
    assert (result.status, result.kinds) == (66, {"data-race"})


def test_explore_finds_a_result_that_depends_on_the_order(warpsan, tmp_path):
    (tmp_path / "a.py").write_text(NUMBA + """
@cuda.jit
def queue(count, order):
    order[cuda.atomic.add(count, 0, 1)] = cuda.blockIdx.x

order = cuda.device_array(8, np.int32)
queue[8, 1](cuda.to_device(np.zeros(1, np.int32)), order)
print(*order.copy_to_host())
""")
    assert warpsan("explore", "--schedules", "2", "a.py").kinds == {"order-dependence"}


def test_debug_stops_in_the_kernel(warpsan, tmp_path):
    if not shutil.which("gdb"):
        pytest.skip("there is no gdb")
    (tmp_path / "a.py").write_text(NUMBA + "launch(0)\n")
    result = warpsan("debug", "--gdb", "-batch -ex bt", "a.py")
    assert "Switching focus to CUDA kernel" in result.out + result.err and "at a.py:6" in result.out, result.out


def test_pytest_fails_only_the_test_with_the_finding(warpsan, tmp_path):
    (tmp_path / "test_a.py").write_text(NUMBA + """
def test_race(): launch(0)
def test_overrun(): launch(2)
def test_race_again(): launch(0)
def test_right(): assert launch(1)[63] == 63
""")
    result = warpsan("run", "--module", "pytest", "--", "-q", "-rfp")
    assert (result.status, result.kinds) == (66, {"data-race", "out-of-bounds"})
    assert "3 failed, 1 passed" in result.out and "PASSED test_a.py::test_right" in result.out
    assert "test_a.py:6: error: write races" in result.out


def test_triton_prints(warpsan, tmp_path):
    (tmp_path / "a.py").write_text("""\
import torch, triton, triton.language as tl

@triton.jit
def show(x):
    tl.device_print("x", tl.load(x + tl.arange(0, 32)))

show[(1,)](torch.arange(32, device="cuda") * 2, num_warps=1)
torch.cuda.synchronize()
""")
    result = warpsan("run", "a.py")
    assert result.status == 0 and "pid (0, 0, 0) idx (31) x: 62\n" in result.out


def test_setup_py_builds_an_operator_of_torch_library(warpsan, tmp_path):
    (tmp_path / "setup.py").write_text("""\
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(name="twice", ext_modules=[CUDAExtension("twice", ["twice.cu"])], cmdclass={"build_ext": BuildExtension})
""")
    (tmp_path / "twice.cu").write_text("""\
#include <ATen/core/Tensor.h>
#include <torch/library.h>
__global__ void doubled(float* x) { x[threadIdx.x] *= 2; }
void twice(at::Tensor x) { doubled<<<1, x.numel()>>>(x.data_ptr<float>()); }
TORCH_LIBRARY(mine, m) { m.def("twice(Tensor(a!) x) -> ()"); }
TORCH_LIBRARY_IMPL(mine, CUDA, m) { m.impl("twice", twice); }
""")
    (tmp_path / "a.py").write_text("""\
import glob, torch
torch.ops.load_library(glob.glob("./twice*.so")[0])
x = torch.ones(8, device="cuda")
torch.ops.mine.twice(x)
print(x.sum().item())
with torch.cuda.stream(torch.cuda.Stream()):
    x += 1
    torch.ops.mine.twice(x)
""")
    built = warpsan("run", "setup.py", "--", "build_ext", "--inplace", CXXFLAGS="-Werror")
    assert built.status == 0, built.out + built.err
    result = warpsan("run", "a.py")
    assert (result.out, result.kinds) == ("16.0\n", {"stream-race"}), result.err
