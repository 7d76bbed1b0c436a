// Which bytes a tensor copy moves, and where each lies in shared memory.
//
// A copy moves a *box*: rows of the innermost dimension, one after another. A *swizzle* then exchanges the
// pieces of 16 bytes within each row, so that a column of pieces lies in different banks. With 128 bytes,
// piece p of row r goes to p ^ (r % 8).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "abi/tensor_map.h"

namespace warpsan::exec {

inline constexpr std::uint32_t piece_bytes = 16;

// `mode` is as in abi::TensorMap. The pattern starts again at each multiple of 1024, plus `first_row` * 128.
constexpr std::uint32_t swizzled(std::uint32_t address, unsigned mode, unsigned first_row = 0) {
  return address ^ (((address >> 7) - first_row) & ((1U << mode) - 1)) << 4;
}

struct CopyLayout {
  // The bytes from `begin` to `end` of a row are inside the tensor. The rest is filled by a load, and dropped
  // by a store.
  struct Row {
    std::uintptr_t address;  // That its byte 0 has, or would have.
    std::uint32_t begin;
    std::uint32_t end;
  };

  std::vector<Row> rows;
  std::uint32_t row_bytes = 0;
  std::uint32_t pitch = 0;  // Of rows in shared memory.
  unsigned swizzle = 0;
  abi::Element element = abi::Element::u8;
  bool fills_with_nan = false;

  [[nodiscard]] std::uint32_t bytes() const { return static_cast<std::uint32_t>(rows.size()) * row_bytes; }

  // Calls visit(shared offset, global address, bytes, bytes to fill after them) for each piece. `start` is
  // the offset of the first.
  template <class Visit>
  void for_each_piece(std::uint32_t start, Visit visit) const {
    for (std::uint32_t n = 0; n < rows.size(); ++n)
      for (std::uint32_t at = 0; at < row_bytes; at += piece_bytes) {
        const Row& row = rows[n];
        const std::uint32_t size = std::min(piece_bytes, row_bytes - at);
        const std::uint32_t inside = at >= row.begin && at < row.end ? std::min(size, row.end - at) : 0;
        visit(swizzled(start + n * pitch + at, swizzle), row.address + at, inside, size - inside);
      }
  }
};

// Why a GPU would fault at this copy; empty if it would not.
std::string find_fault(const abi::TensorMap& map, const abi::BulkCopy& copy);
CopyLayout layout_of(const abi::TensorMap& map, const abi::BulkCopy& copy);

}  // namespace warpsan::exec
