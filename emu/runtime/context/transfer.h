// Copies and fills of boxes of bytes. One in fewer dimensions is a box whose other extents are 1.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/context/call.h"
#include "streams/work.h"

namespace warpsan::runtime {

// Where the rows of a box lie.
struct Rows {
  const void* first = nullptr;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
};

struct Copy {
  Rows to;
  Rows from;
  cudaExtent extent;  // The width is in bytes.
  cudaMemcpyKind kind;
};

struct Fill {
  Rows to;
  cudaExtent extent;
  std::uint32_t value;
  unsigned value_size = 1;
};

Rows rows_of(const cudaPitchedPtr& memory, const cudaPos& corner, const cudaExtent& extent);

Copy linear_copy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind);
Copy copy_to_symbol(const void* symbol, const void* from, std::size_t size, std::size_t offset,
                    cudaMemcpyKind kind);
Copy copy_from_symbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                      cudaMemcpyKind kind);
Copy copy_of(const cudaMemcpy3DParms& parameters);

// The stream of an ...Async function, or none for its plain twin, which uses the default stream and may wait.
using AsyncIn = std::optional<cudaStream_t>;

// These check their arguments and wait as long as CUDA promises to, and no longer.
void issue(const Copy& copy, AsyncIn stream);
void issue(const Fill& fill, AsyncIn stream);

// For graphs.
Work work_for(const Copy& copy);
Work work_for(const Fill& fill);

}  // namespace warpsan::runtime
