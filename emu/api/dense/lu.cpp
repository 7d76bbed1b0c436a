#include "api/dense/lu.h"

#include <algorithm>
#include <climits>
#include <numeric>

#include "api/dense/fortran.h"

namespace warpsan::api::dense {
namespace {

// LAPACK has no such routine.
int factor_without_pivots(const Matrix& a) {
  const auto [m, n] = std::pair(a.shape.rows, a.shape.columns);
  int first_zero = 0;
  for (int i = 0; i < std::min(m, n); ++i) {
    const Number pivot = a.at(i, i);
    if (pivot == 0.0 && first_zero == 0) first_zero = i + 1;
    if (pivot == 0.0) continue;
    for (int row = i + 1; row < m; ++row) a.set(row, i, a.at(row, i) / pivot);
    fortran(a.type, is_complex(a.type) ? "geru" : "ger", m - i - 1, n - i - 1, Element(a.type, -1),
            a.address(i + 1, i), 1, a.address(i, i + 1), a.stride(), a.address(i + 1, i + 1), a.stride());
  }
  return first_zero;
}

}  // namespace

Parameters& Parameters::skip() {
  ++position_;
  return *this;
}

Parameters& Parameters::within(const char* name, int value, int least, int most) {
  ++position_;
  if (value >= least && value <= most) return *this;
  blame_(-position_);
  fail(cudaErrorInvalidValue, "{} is {}, and must be at {} {}", name, value, value < least ? "least" : "most",
       value < least ? least : most);
}

Parameters& Parameters::size(const char* name, int value) { return within(name, value, 0, INT_MAX); }

Parameters& Parameters::stride(const char* name, int value, int rows) {
  return skip().within(name, value, std::max(rows, 1), INT_MAX);
}

int factor_lu(Operands& use, const Matrix& a, Indices pivots) {
  if (pivots.first == nullptr) return factor_without_pivots(a);
  std::vector<int> rows(std::min(a.shape.rows, a.shape.columns));
  use.touch_all(pivots.first, pivots.size, rows.size(), writes, "the array of pivots");
  const int info = lapack(a.type, "getrf", a.shape.rows, a.shape.columns, a, rows.data());
  for (std::size_t i = 0; i < rows.size(); ++i) pivots.set(i, rows[i]);
  return info;
}

std::vector<int> read_pivots(Operands& use, Indices pivots, int n) {
  std::vector<int> rows(n);
  std::iota(rows.begin(), rows.end(), 1);
  if (pivots.first == nullptr) return rows;
  use.touch_all(pivots.first, pivots.size, n, reads, "the array of pivots");
  for (int i = 0; i < n; ++i) {
    if (pivots.at(i) < 1 || pivots.at(i) > n) {
      use.fault(
          Kind::out_of_bounds, "the array of pivots",
          fmt::format("has {} at index {}, and the rows are numbered from 1 to {}", pivots.at(i), i, n));
    }
    rows[i] = static_cast<int>(pivots.at(i));
  }
  return rows;
}

}  // namespace warpsan::api::dense
