// What the runtime offers to the Python package, beside CUDA's own APIs. See emu/python/.
//
// Functions that return an int give a cudaError_t. A `stream` is a cudaStream_t.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace warpsan::abi {

// The name of the shared memory through which Triton's compiler moves values between threads. No variable of
// the user's can have it.
inline constexpr std::string_view triton_buffer = "Triton's buffer";

}  // namespace warpsan::abi

extern "C" {

// From now on, a call that compiled host code does not name gets the line that the Python interpreter is at.
// Frames in the `libraries`, a null-terminated list of folders, are passed over. Null stops it.
void __warpsan_name_python_lines(const char* const* libraries);
// From now on, NVRTC compiles what `filter` returns for a source. That must last until the thread's next
// call.
void __warpsan_filter_sources(const char* (*filter)(const char* source));
// Models at least this GPU: 90 for sm_90.
void __warpsan_choose_arch(unsigned arch);
// Adds a line to the summary.
void __warpsan_note(const char* text);
// Reports `what` as an `unsupported` finding.
void __warpsan_report_unsupported(const char* what);
// Ends the process with status 2.
[[noreturn]] void __warpsan_refuse(const char* reason);
// Whether this process has launched a kernel.
int __warpsan_has_launched();
// Whether a finding of this kind fails the run.
int __warpsan_is_error(const char* kind);

// Memory of a framework's allocator. Unlike cudaFree, its free waits for nothing. It takes its place after
// the work that is now in the `streams`, or in all if there are none, and races with any other.
int __warpsan_tensor_allocate(void** pointer, std::size_t size, int is_pinned);
int __warpsan_tensor_free(void* pointer, void* const* streams, std::size_t count);
// For reports, in the place of "device allocation": "float32 tensor of shape (8, 1000)".
void __warpsan_name_allocation(const void* pointer, const char* title);

struct WarpsanOperand {
  void* first;
  std::size_t size;
  bool reads;
  bool writes;
};

// An *operator* is work of a stream that the caller does itself, between these two calls. The first runs the
// stream's earlier work. If the operator reads undefined bytes, it gives their `origin`, and else 0. The
// second has the operands that are known by then, and counts what was written as defined.
int __warpsan_operator_begin(const char* name, void* stream, const WarpsanOperand* operands,
                             std::size_t count, std::uint32_t* origin);
int __warpsan_operator_end(const char* name, void* stream, const WarpsanOperand* operands, std::size_t count);
// The host itself touches pinned memory.
void __warpsan_host_touches(const WarpsanOperand* operands, std::size_t count);

enum WarpsanByteState : std::uint8_t { warpsan_defined, warpsan_unwritten, warpsan_undefined_result };

// Each has a state for every byte.
void __warpsan_get_byte_states(const void* first, std::size_t size, std::uint8_t* states);
void __warpsan_set_undefined(void* first, std::size_t size, const std::uint8_t* states, std::uint32_t origin);
// Reports that the operator's outcome depends on the value.
void __warpsan_use_undefined(const char* name, std::uint32_t origin);
}
