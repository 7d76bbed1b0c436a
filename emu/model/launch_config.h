// One kernel launch, after the runtime has accepted it, and what it touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "abi/module.h"
#include "model/pool_annotations.h"

namespace warpsan {

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] constexpr std::uint64_t volume() const { return std::uint64_t{x} * y * z; }

  // The coordinates of the element with this linear index.
  [[nodiscard]] constexpr Dim3 at(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }
  [[nodiscard]] constexpr std::uint64_t index_of(Dim3 place) const {
    return (std::uint64_t{place.z} * y + place.y) * x + place.x;
  }

  bool operator==(const Dim3&) const = default;
};

struct LaunchConfig {
  const abi::Kernel* kernel = nullptr;
  Dim3 grid{};
  Dim3 block{};
  std::size_t dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters{};  // Laid out as kernel->parameters says.
  const abi::SourceLocation* site = nullptr;
  std::uint64_t serial = 0;  // Counts the program's launches from 0, in the order of the calls.
  bool cooperative = false;
  std::uint32_t multiprocessors = 1;
  std::uint32_t resident_blocks = 1;              // How many the whole modelled GPU holds at once.
  std::size_t stack_limit = 1024;                 // cudaLimitStackSize.
  std::size_t heap_limit = std::size_t{8} << 20;  // cudaLimitMallocHeapSize.
  std::shared_ptr<const PoolAnnotations> pool_annotations{};  // Null if the program has made none.
  // A launch from device code has the serial of the host's launch that led to it, and a number from 1.
  std::uint64_t child_number = 0;
  Dim3 cluster{};  // In blocks.
  bool has_explicit_cluster = false;
  bool is_dependent = false;  // It may start before the launch in front of it has ended.
  const abi::SourceLocation* script_line = nullptr;  // Of the Python script that led to `site`, if any.
};

// A run of bytes of global memory that one site accessed.
struct Touch {
  std::uintptr_t address;
  std::size_t size;
  std::uint32_t flags;  // From abi::access.
  const abi::SourceLocation* where;
};

}  // namespace warpsan
