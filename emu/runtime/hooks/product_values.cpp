#include "runtime/hooks/product_values.h"

#include <algorithm>
#include <map>

#include "exec/async/tensor_copy.h"
#include "runtime/hooks/values.h"

namespace warpsan {
namespace {

constexpr unsigned rows_of_warp = 16;

using UndefinedRows = std::map<unsigned, OriginId>;

UndefinedRows find_undefined_rows(abi::Thread* thread, const exec::SharedOperand& operand,
                                  std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  Launch::State& launch = *block.launch.load();
  const auto pieces = static_cast<unsigned>(operand.pieces.size());
  UndefinedRows rows;
  for (unsigned n = 0; n < pieces; ++n) {
    const std::uint32_t first = operand.pieces[n], end = first + exec::piece_bytes;
    if (!block.shared.contains(thread->block->shared + end - 1) ||
        block.shared.next_undefined(first, end) == end)
      continue;
    const Shadows piece(block, thread->block->shared + first, exec::piece_bytes);
    if (!launch.follows_loads()) {
      if (!launch.ask_to_follow_loads()) report_unfollowed(thread, piece, piece.next_undefined(), site);
      return {};
    }
    for (std::size_t byte = 0; (byte = piece.next_undefined(byte)) < piece.size(); ++byte) {
      const auto row =
          static_cast<unsigned>(operand.is_transposed ? n % (pieces / 16) * 8 + byte / 2 : n / 2);
      if (!rows.contains(row)) rows[row] = piece.origin_at(byte, block.actor(thread, site));
    }
  }
  return rows;
}

UndefinedRows find_undefined_rows(BlockRun& block, std::span<std::uint32_t* const> threads) {
  UndefinedRows rows;
  for (unsigned thread = 0; thread < threads.size() && !block.undefined_locals.empty(); ++thread)
    for (unsigned n = 0; n < abi::registers_of_a; ++n)
      if (const Shadows word(block, threads[thread] + n, 4); !word.are_defined())
        rows[thread / abi::warp_size * rows_of_warp + thread % abi::warp_size / 4 + n % 2 * 8] =
            word.at(word.next_undefined()).origin;
  return rows;
}

}  // namespace

void follow_product(abi::Thread* thread, abi::ProductForm form, std::span<std::uint32_t* const> threads,
                    const exec::SharedOperand* a, const exec::SharedOperand& b, bool accumulates,
                    std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  if (!block.launch.load()->plan.follows_values) return;
  const UndefinedRows rows =
      a != nullptr ? find_undefined_rows(thread, *a, site) : find_undefined_rows(block, threads);
  const UndefinedRows columns = find_undefined_rows(thread, b, site);
  if (rows.empty() && columns.empty() && (accumulates || block.undefined_locals.empty())) return;

  const std::size_t sums = std::size_t{4} * form.column_groups, size = abi::bits_of(form.d) / 8;
  for (unsigned owner = 0; owner < threads.size(); ++owner) {
    const Shadows own(block, threads[owner] + abi::registers_of_a, sums * size);
    const unsigned lane = owner % abi::warp_size;
    if (!accumulates) own.define();
    for (unsigned n = 0; n < sums; ++n) {
      const auto row = rows.find(owner / abi::warp_size * rows_of_warp + exec::row_of(lane, n));
      const auto column = columns.find(exec::column_of(lane, n));
      if (row == rows.end() && column == columns.end()) continue;
      for (std::size_t byte = 0; byte < size; ++byte)
        own.set(n * size + byte, {.bits = 0xff, .origin = (row != rows.end() ? row : column)->second});
    }
  }
}

}  // namespace warpsan
