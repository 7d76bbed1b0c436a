#include "memory/shared_memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "abi/cell.h"
#include "abi/poison.h"
#include "memory/pages.h"
#include "memory/written_bits.h"

namespace warpsan {
namespace {

constexpr std::size_t window_alignment = 1024;

}  // namespace

SharedLayout::SharedLayout(const abi::Kernel& kernel, std::size_t dynamic_bytes,
                           std::span<const abi::SharedVariable* const> common)
    : variables(kernel.shared.begin(), kernel.shared.end()),
      dynamic_offset(kernel.dynamic_shared_offset),
      dynamic_bytes(dynamic_bytes),
      common_offset(round_up(dynamic_offset + dynamic_bytes + abi::shared_gap, window_alignment)) {
  if (kernel.dynamic_shared != nullptr || dynamic_bytes > 0) {
    abi::SharedVariable dynamic = kernel.dynamic_shared != nullptr
                                      ? *kernel.dynamic_shared
                                      : abi::SharedVariable{"extern", 0, 1, 0, {1, {}}};
    dynamic.offset = dynamic_offset;
    dynamic.size = dynamic_bytes;
    variables.push_back(dynamic);
  }
  for (const abi::SharedVariable* variable : common)
    variables.emplace_back(*variable).offset += common_offset;
  size =
      variables.empty() ? 0 : round_up(variables.back().offset + variables.back().size + abi::shared_gap, 8);
}

const abi::SharedVariable* SharedLayout::nearest(std::size_t offset) const {
  if (variables.empty()) return nullptr;
  const auto after =
      std::ranges::upper_bound(variables, offset + abi::shared_gap / 2, {}, &abi::SharedVariable::offset);
  return &*(after == variables.begin() ? after : after - 1);
}

void SharedMemory::open(const SharedLayout& layout, abi::Block& block, std::byte* place) {
  layout_ = &layout;
  block_ = &block;
  undefined_.clear();
  block.shared_holds_undefined = false;
  if (place == nullptr) storage_.resize(layout.size + window_alignment);
  data_ =
      place != nullptr
          ? place
          : storage_.data() + (-reinterpret_cast<std::uintptr_t>(storage_.data()) & (window_alignment - 1));
  std::memset(data_, abi::poison, layout.size);
  cells_.assign(layout.size / 4, 0);
  second_cells_.resize(cells_.size());
  written_bits_.assign(layout.size / 8 + 8, 0);
  written_bytes_.assign(layout.size / abi::shared_gap + 1, 0);
  regions_.clear();

  block.shared = block.shared_window = data_;
  block.dynamic_shared = data_ + layout.dynamic_offset;
  block.dynamic_shared_bytes = layout.dynamic_bytes;
  block.common_shared = data_ + layout.common_offset;
  block.shared_cells = cells_.data();
  block.second_shared_cells = second_cells_.data();
  block.shared_marks = written_bits_.data();
  block.written_shared_bytes = written_bytes_.data();
}

abi::Region SharedMemory::treat_as_global(abi::Block& block) {
  refusing_cells_.resize(cells_.size(), abi::make_cell(0, 0, 0, abi::CellState::locked));
  block.shared_cells = refusing_cells_.data();
  return {reinterpret_cast<std::uintptr_t>(data_),
          layout_->size,
          cells_.data(),
          second_cells_.data(),
          nullptr,
          true,
          false};
}

const abi::Region* SharedMemory::region_at(const void* address) {
  const abi::SharedVariable* variable = layout_->nearest(offset_of(address));
  if (variable == nullptr || offset_of(address) - variable->offset > variable->size) return nullptr;
  if (regions_.empty())
    for (const abi::SharedVariable& each : layout_->variables)
      regions_.push_back({reinterpret_cast<std::uintptr_t>(data_ + each.offset), each.size, cells_.data(),
                          nullptr, nullptr, true, false});
  abi::Region& region = regions_[variable - layout_->variables.data()];
  // A store would stall the caller, which copies the region at once.
  if (region.holds_undefined != block_->shared_holds_undefined) region.holds_undefined ^= true;
  return &region;
}

void SharedMemory::mark_written(std::size_t offset, std::size_t bytes) {
  set_bits(written_bits_.data(), offset, bytes);
}

ByteShadow SharedMemory::shadow_at(std::size_t offset) {
  if (test_bit(written_bits_.data(), offset)) return {};
  if (const ByteShadow stored = undefined_.at(offset); stored.bits != 0) return stored;
  return data_[offset] == std::byte{abi::poison} ? ByteShadow::fresh() : ByteShadow{};
}

std::size_t SharedMemory::next_undefined(std::size_t first, std::size_t end) {
  while ((first = next_suspect(data_, written_bits_.data(), first, end, !undefined_.empty())) < end &&
         is_initialized(first))
    ++first;
  return first;
}

void SharedMemory::set_undefined(std::size_t offset, ByteShadow shadow) {
  clear_bit(written_bits_.data(), offset);
  undefined_.set(offset, shadow);
  const std::size_t variable = layout_->nearest(offset)->offset;
  std::uint64_t& written = written_bytes_[variable / abi::shared_gap];
  written = std::min<std::uint64_t>(written, offset - variable);
  if (std::exchange(block_->shared_holds_undefined, true)) return;
  for (abi::Region& region : regions_) region.holds_undefined = true;
}

}  // namespace warpsan
