"""Loads and launches Triton's kernels through ctypes. Its own driver would compile C for each of them."""

import ctypes
import os
import struct
from collections.abc import Iterator, Sequence
from typing import Any

import triton
from triton.backends.nvidia import driver as nvidia

from warpsan import runtime

PROPERTIES = {"max_shared_mem": 97, "max_num_regs": 12, "multiprocessor_count": 16, "warpSize": 10,
              "sm_clock_rate": 13, "mem_clock_rate": 36, "mem_bus_width": 37}
MAX_THREADS, REGISTERS, MAX_DYNAMIC_SHARED, NON_PORTABLE_CLUSTERS = 0, 4, 8, 14  # CUfunction_attribute
COOPERATIVE, CLUSTER, DEPENDENT = 2, 4, 6  # CUlaunchAttributeID
FLOATS = {"half": "e", "double": "d"}


class TensorMap(bytes):
    pass


class Utilities:
    def get_device_properties(self, device: int) -> dict[str, int]:
        return {key: runtime.ask("cudaDeviceGetAttribute", attribute, device) for key, attribute in PROPERTIES.items()}

    def load_binary(self, name: str, binary: bytes, shared: int, device: int) -> tuple[Any, ...]:
        """The first line of the binary has the options for libNVVM."""
        options = binary[:binary.index(b"\n")].decode().split()[1:]
        image = runtime.compile_ir(binary, [*options, f"-isystem={os.path.dirname(triton.__file__)}"])
        module, function = ctypes.c_void_p(), ctypes.c_void_p()
        runtime.call("cudaSetDevice", device)
        runtime.call("cuModuleLoadData", ctypes.byref(module), image)
        runtime.call("cuModuleGetFunction", ctypes.byref(function), module, name.encode())
        runtime.call("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED, shared)
        registers, threads = (runtime.ask("cuFuncGetAttribute", each, function) for each in [REGISTERS, MAX_THREADS])
        return module.value, function.value, registers, 0, threads

    def fill_tma_descriptor(self, address: int, swizzle: int, element_size: int, element_type: int,
                            box: Sequence[int], shape: Sequence[int], strides: Sequence[int],
                            pads_with_nan: int) -> TensorMap:
        def array(code: str, numbers: Sequence[int]) -> bytes:
            return struct.pack(f"{len(numbers)}{code}", *reversed(numbers))

        room = ctypes.create_string_buffer(256)
        aligned = ctypes.addressof(room) // 128 * 128 + 128
        runtime.call("cuTensorMapEncodeTiled", ctypes.c_void_p(aligned), element_type, len(box),
                     ctypes.c_void_p(address), array("Q", shape), array("Q", [n * element_size for n in strides[:-1]]),
                     array("I", box), array("I", [1] * len(box)), 0, swizzle, 0, pads_with_nan)
        return TensorMap(ctypes.string_at(aligned, 128))


def _address_of(argument: Any, position: int) -> int:
    if argument is None or isinstance(argument, int):
        return argument or 0
    address: int = argument.data_ptr()
    memory = struct.unpack_from("i", _attributes_of(address))[0] if address else None
    if memory == 0:
        raise ValueError(f"Pointer argument (at {position}) cannot be accessed from Triton (cpu tensor?)")
    return address


def _attributes_of(address: int) -> Any:
    attributes = ctypes.create_string_buffer(128)
    runtime.call("cudaPointerGetAttributes", attributes, ctypes.c_void_p(address))
    return attributes


def _bytes_of(argument: Any, llvm_type: str, position: int) -> bytes:
    if isinstance(argument, TensorMap):
        return argument
    if llvm_type == "ptr":
        return struct.pack("Q", _address_of(argument, position))
    if llvm_type == "bfloat":
        return bytes(ctypes.c_float(argument))[2:]
    if llvm_type == "float":
        return bytes(ctypes.c_float(argument))  # Too large a number becomes an infinity.
    if llvm_type in FLOATS:
        return struct.pack(FLOATS[llvm_type], argument)
    return bytes(ctypes.c_uint64(argument))


class Launcher(nvidia.CudaLauncher):  # type: ignore[misc]
    """Its base class allocates the scratch memory, and then calls `launch`."""

    def __init__(self, source: Any, metadata: Any) -> None:
        self._signature = tuple(source.signature.values())
        self._metadata = metadata
        for name in ["num_ctas", "global_scratch_size", "global_scratch_align", "profile_scratch_size",
                     "profile_scratch_align", "launch_cooperative_grid", "launch_pdl"]:
            setattr(self, name, getattr(metadata, name))

    def _flatten(self, types: Any, argument: Any, descriptors: Iterator[Any]) -> Iterator[Any]:
        if isinstance(types, tuple):
            for pair in zip(types, argument):
                yield from self._flatten(*pair, descriptors)
        elif types.startswith("tensordesc"):
            yield from nvidia.make_tensordesc_arg(argument, next(descriptors, None))
        elif types != "constexpr":
            yield argument

    def launch(self, x: int, y: int, z: int, stream: int, function: int, cooperative: bool, dependent: bool,
               scratch: Any, profile_scratch: Any, shape: tuple[int, int, int], description: Any,
               on_entry: Any, on_exit: Any, *arguments: Any) -> None:
        given = [*self._flatten(self._signature, arguments, iter(self._metadata.tensordesc_meta or [])),
                 scratch, profile_scratch]
        pairs = zip(given, self._metadata.parameter_types, strict=True)
        values = [_bytes_of(*pair, position) for position, pair in enumerate(pairs)]
        warps, blocks, shared = shape
        wanted = [(cooperative, COOPERATIVE, 1), (dependent, DEPENDENT, 1), (blocks > 1, CLUSTER, blocks)]
        attributes = [struct.pack("i4x3i52x", name, first, 1, 1) for is_on, name, first in wanted if is_on]
        listed = ctypes.create_string_buffer(b"".join(attributes))
        configuration = struct.pack("7I2PI4x", x * blocks, y, z, 32 * warps, 1, 1, shared, stream,
                                    ctypes.addressof(listed), len(attributes))
        if on_entry is not None:
            on_entry(description)
        if blocks > 8:
            runtime.call("cuFuncSetAttribute", ctypes.c_void_p(function), NON_PORTABLE_CLUSTERS, 1)
        if x * y * z > 0:
            runtime.call("cuLaunchKernelEx", configuration, ctypes.c_void_p(function),
                         (ctypes.c_char_p * len(values))(*values), None)
        if on_exit is not None:
            on_exit(description)


def _nothing_to_flush(_: Any) -> Any:
    """A GPU's cache is flushed before each timed run, by filling 256 MB."""
    import torch

    return torch.empty(1, device="cuda")


def install() -> None:
    nvidia.CudaUtils = Utilities
    nvidia.CudaLauncher = Launcher
    nvidia.CudaDriver.get_empty_cache_for_benchmark = _nothing_to_flush
