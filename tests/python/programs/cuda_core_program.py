# expect: data-race
"""Every thread adds to one counter."""
import ctypes
import sys

from cuda.core import Device, LaunchConfig, LegacyPinnedMemoryResource, Program, ProgramOptions, launch

SOURCE = r"""
template <bool is_atomic>
__global__ void count(int* counter) {
  if (is_atomic) atomicAdd(counter, 1);
  else *counter += 1;  // <- here
}
"""

device = Device()
device.set_current()
stream = device.create_stream()
name = f"count<{str('fixed' in sys.argv).lower()}>"
program = Program(SOURCE, "c++", ProgramOptions(std="c++17", arch=f"sm_{device.arch}"))
kernel = program.compile("cubin", name_expressions=[name]).get_kernel(name)
counter, host = device.allocate(4, stream), LegacyPinnedMemoryResource().allocate(4)
counter.fill(0, stream=stream)
launch(stream, LaunchConfig(grid=2, block=32), kernel, counter)
counter.copy_to(host, stream=stream)
stream.sync()
assert ctypes.c_int.from_address(int(host.handle)).value == 64
print("ok")
