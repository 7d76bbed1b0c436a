"""The functions of torch._C that torch.cuda calls and a CPU build lacks, on those of torch.accelerator."""

import ctypes
import sys
import types
import uuid
from typing import Any, NoReturn

from warpsan import runtime, settings

C: Any = sys.modules["torch._C"]
CUDA = 1  # As a device type.

# The cudaDeviceAttr of each.
PROPERTIES = {"max_threads_per_block": 1, "shared_memory_per_block": 8, "warp_size": 10, "clock_rate": 13,
              "multi_processor_count": 16, "is_integrated": 18, "memory_clock_rate": 36, "memory_bus_width": 37,
              "L2_cache_size": 38, "max_threads_per_multi_processor": 39, "major": 75, "minor": 76,
              "shared_memory_per_multiprocessor": 81, "regs_per_multiprocessor": 82, "is_multi_gpu_board": 84,
              "shared_memory_per_block_optin": 97}


class StreamBase(C.Stream):  # type: ignore[misc]
    """Its id is its cudaStream_t."""

    def __new__(cls, priority: int = 0, stream_ptr: int | None = None, **identity: int) -> Any:
        if stream_ptr is not None:
            identity = {"stream_id": stream_ptr, "device_index": get_device(), "device_type": CUDA}
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, C.device("cuda", get_device()), priority=priority)

    @property
    def cuda_stream(self) -> int:
        return int(self.stream_id)

    @property
    def priority(self) -> int:
        found = ctypes.c_int()
        runtime.call("cudaStreamGetPriority", ctypes.c_void_p(self.cuda_stream), ctypes.byref(found))
        return found.value

    @staticmethod
    def priority_range() -> tuple[int, int]:
        return 0, -3


class EventBase(C.Event):  # type: ignore[misc]
    def __new__(cls, enable_timing: bool, interprocess: bool, **_: bool) -> Any:
        if interprocess:
            _unsupported("events that other processes share")
        return super().__new__(cls, "cuda", enable_timing=enable_timing)

    @property
    def cuda_event(self) -> int:
        return int(self.event_id)

    def elapsed_time(self, end: "EventBase") -> float:
        """That of the base class refuses a subclass."""
        milliseconds = ctypes.c_float()
        runtime.call("cudaEventElapsedTime", ctypes.byref(milliseconds), ctypes.c_void_p(self.cuda_event),
                     ctypes.c_void_p(end.cuda_event))
        return milliseconds.value


class Graph:
    def __new__(cls, *_: object, **__: object) -> "Graph":
        _unsupported("torch.cuda.CUDAGraph")


class DeviceProperties(types.SimpleNamespace):
    pass


def _unsupported(what: str) -> NoReturn:
    runtime.library()["__warpsan_report_unsupported"](what.encode())
    raise NotImplementedError(f"warpsan does not model {what}")


def get_device() -> int:
    return runtime.ask("cudaGetDevice")


def set_device(device: int) -> None:
    runtime.call("cudaSetDevice", device)


def exchange_device(device: int) -> int:
    if device < 0:
        return -1
    before = get_device()
    set_device(device)
    return before


def memory_info(device: int) -> tuple[int, int]:
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    before = exchange_device(device)
    runtime.call("cudaMemGetInfo", ctypes.byref(free), ctypes.byref(total))
    set_device(before)
    return free.value, total.value


def device_properties(device: int) -> DeviceProperties:
    name = ctypes.create_string_buffer(256)
    runtime.call("cuDeviceGetName", name, len(name), device)
    numbers = {key: runtime.ask("cudaDeviceGetAttribute", attribute, device) for key, attribute in PROPERTIES.items()}
    return DeviceProperties(name=name.value.decode(), gcnArchName=name.value.decode(), uuid=uuid.UUID(int=device),
                            total_memory=memory_info(device)[1], **numbers)


def current_stream(device: int) -> int:
    return int(C._accelerator_getStream(device).stream_id)


def add_bindings(cuda: Any) -> None:
    sys.modules["torch.version"].cuda = "13.0"  # type: ignore[attr-defined]
    cuda._get_device_properties = device_properties
    vars(C).update(
        _has_cuda=True,
        _CudaStreamBase=StreamBase,
        _CudaEventBase=EventBase,
        _CudaDeviceProperties=DeviceProperties,
        _CUDAGraph=Graph,
        _graph_pool_handle=Graph,
        _cudart=types.SimpleNamespace(cudaMemGetInfo=memory_info),
        # They only mark ranges for a profiler.
        _nvtx=types.SimpleNamespace(**dict.fromkeys(["rangePushA", "rangePop", "rangeStartA", "rangeEnd", "markA"],
                                                    lambda *_: 0)),
        _cuda_init=lambda: runtime.call("cuInit", 0),
        _cuda_getArchFlags=lambda: f"sm_{settings.ARCH}",
        _cuda_getCompiledVersion=lambda: 13000,
        _cuda_getDeviceCount=lambda: runtime.ask("cudaGetDeviceCount"),
        _cuda_getDevice=get_device,
        _cuda_setDevice=set_device,
        _cuda_exchangeDevice=exchange_device,
        _cuda_maybeExchangeDevice=exchange_device,
        _cuda_hasPrimaryContext=lambda device: True,
        _cuda_canDeviceAccessPeer=lambda device, peer: bool(runtime.ask("cudaDeviceCanAccessPeer", device, peer)),
        _cuda_synchronize=lambda: C._accelerator_synchronizeDevice(get_device()),
        _cuda_getCurrentRawStream=current_stream,
        _cuda_getCurrentStream=lambda device: (current_stream(device), device, CUDA),
        _cuda_getDefaultStream=lambda device: (0, device, CUDA),
        _cuda_getStreamFromExternal=lambda stream, device: (stream, device, CUDA),
        _cuda_setStream=lambda **identity: C._accelerator_setStream(C.Stream(**identity)),
        _cuda_isCurrentStreamCapturing=lambda: False,
        # It delays a stream to make a race likely. Here a race is found however the streams are timed.
        _cuda_sleep=lambda cycles: None,
        _cuda_getAllocatorBackend=lambda: "native",
        _cuda_emptyCache=C._accelerator_emptyCache,
        _cuda_memoryStats=C._accelerator_getDeviceStats,
        _cuda_resetPeakMemoryStats=C._accelerator_resetPeakStats,
        _cuda_resetAccumulatedMemoryStats=C._accelerator_resetAccumulatedStats,
    )
