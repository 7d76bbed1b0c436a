// What mma and wgmma compute, and how their matrices are spread over registers and shared memory.
//
// A register of a fragment covers eight rows. The four lanes of a *quad* share one row, and each holds four
// bytes of A, or two neighbouring sums.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "abi/async.h"

namespace warpsan::exec {

struct Fragments {
  std::array<std::uint32_t, 4> a;
  std::array<std::uint32_t, 2> b;
  std::array<std::uint32_t, 4> c;
};
using WarpFragments = std::array<Fragments, abi::warp_size>;
using WarpSums = std::array<std::array<std::uint32_t, 4>, abi::warp_size>;

// A thread's sum number `n` is in this row and column of its warp's part.
constexpr unsigned row_of(unsigned lane, unsigned n) { return lane / 4 + n / 2 % 2 * 8; }
constexpr unsigned column_of(unsigned lane, unsigned n) { return n / 4 * 8 + lane % 4 * 2 + n % 2; }

// mma. Each sum is rounded once.
void multiply(abi::ProductForm form, const WarpFragments& lanes, WarpSums& sums);

// An operand of wgmma in shared memory.
struct SharedOperand {
  SharedOperand(std::uint64_t descriptor, unsigned rows, bool is_transposed);

  // The offset of each 16 bytes. Those of a row follow one another, or if it is transposed, the 16 that hold
  // eight rows.
  std::vector<std::uint32_t> pieces;
  bool is_transposed;
};

// wgmma. `threads` are the registers of each, as abi::registers_of_a says. `a` is null if it is among those.
void multiply(abi::ProductForm form, std::span<std::uint32_t* const> threads, const std::byte* shared,
              const SharedOperand* a, const SharedOperand& b, bool accumulates);

}  // namespace warpsan::exec
