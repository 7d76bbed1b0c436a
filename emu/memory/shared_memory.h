// The shared memory of one block, with its race cells and its marks of written bytes.
//
// Invariant: variables never touch: there are abi::shared_gap unused bytes around each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "abi/thread.h"
#include "memory/undefined_bytes.h"

namespace warpsan {

// Where the variables of one launch lie in the window of each of its blocks.
struct SharedLayout {
  // `common` are the variables of functions that were not inlined.
  SharedLayout(const abi::Kernel& kernel, std::size_t dynamic_bytes,
               std::span<const abi::SharedVariable* const> common);

  // The variable that holds this offset, or else the nearest one. Null if there are none.
  [[nodiscard]] const abi::SharedVariable* nearest(std::size_t offset) const;

  std::vector<abi::SharedVariable> variables;  // By offset in the window.
  std::size_t dynamic_offset;
  std::size_t dynamic_bytes;
  std::size_t common_offset;
  std::size_t size;
};

class SharedMemory {
 public:
  // Makes this the fresh, poisoned window of `block`. `layout` must outlive the block.
  // A block of a cluster gives the `place` for it.
  void open(const SharedLayout& layout, abi::Block& block, std::byte* place = nullptr);
  // Has the quick checks of `block` refuse every access, so that its cells can be used like those of global
  // memory.
  [[nodiscard]] abi::Region treat_as_global(abi::Block& block);

  [[nodiscard]] std::size_t offset_of(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data_);
  }
  [[nodiscard]] bool contains(const void* address) const { return offset_of(address) < layout_->size; }
  // The region of the variable that holds this address or ends at it; null in a gap.
  [[nodiscard]] const abi::Region* region_at(const void* address);

  void mark_written(std::size_t offset, std::size_t bytes);
  // As those of Allocation.
  [[nodiscard]] ByteShadow shadow_at(std::size_t offset);
  [[nodiscard]] bool is_initialized(std::size_t offset) { return shadow_at(offset).bits == 0; }
  [[nodiscard]] std::size_t next_undefined(std::size_t first, std::size_t end);
  void set_undefined(std::size_t offset, ByteShadow shadow);

 private:
  const SharedLayout* layout_ = nullptr;
  abi::Block* block_ = nullptr;
  UndefinedBytes undefined_;
  std::vector<std::byte> storage_;
  std::byte* data_ = nullptr;
  std::vector<std::uint64_t> cells_;
  std::vector<std::uint64_t> second_cells_;
  std::vector<std::uint64_t> refusing_cells_;
  std::vector<std::uint8_t> written_bits_;
  std::vector<std::uint64_t> written_bytes_;
  std::vector<abi::Region> regions_;  // Filled when first needed.
};

}  // namespace warpsan
