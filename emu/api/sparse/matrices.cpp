#include "api/sparse/matrices.h"

#include <algorithm>
#include <utility>

namespace warpsan::api::sparse {
namespace {

std::size_t size_of(cusparseIndexType_t type) { return type == CUSPARSE_INDEX_64I ? 8 : 4; }

const void* advanced(const void* first, std::int64_t elements, std::size_t size) {
  return static_cast<const std::byte*>(first) + elements * size;
}

std::vector<std::int64_t> read_integers(Operands& use, Indices indices, std::int64_t count,
                                        const std::string& name) {
  use.touch_all(indices.first, size_of(indices.type), count, abi::access::reads, name.c_str());
  const auto* wide = static_cast<const std::int64_t*>(indices.first);
  const auto* narrow = static_cast<const std::int32_t*>(indices.first);
  return indices.type == CUSPARSE_INDEX_64I ? std::vector<std::int64_t>(wide, wide + count)
                                            : std::vector<std::int64_t>(narrow, narrow + count);
}

void touch_values(Operands& use, const SparseMatrix& matrix, std::uint32_t flags, const char* name) {
  use.touch_all(matrix.values, matrix.type->size, matrix.nnz, flags,
                fmt::format("{}'s array of values", name).c_str());
}

std::size_t span_of(const DenseMatrix& matrix) {
  if (matrix.rows == 0 || matrix.columns == 0) return 0;
  const auto [lines, length] = matrix.order == CUSPARSE_ORDER_ROW ? std::pair(matrix.rows, matrix.columns)
                                                                  : std::pair(matrix.columns, matrix.rows);
  std::size_t span = 0;
  return __builtin_mul_overflow(lines - 1, matrix.ld, &span) || __builtin_add_overflow(span, length, &span)
             ? SIZE_MAX
             : span;
}

}  // namespace

SparseMatrix SparseMatrix::at(int index) const {
  SparseMatrix one = *this;
  if (batch == 1) return one;
  one.outer.first = advanced(outer.first, index * outer_stride, size_of(outer.type));
  one.inner.first = advanced(inner.first, index * stride, size_of(inner.type));
  one.values = advanced(values, index * stride, type->size);
  return one;
}

DenseMatrix DenseMatrix::at(int index) const {
  DenseMatrix one = *this;
  if (batch > 1) one.values = advanced(values, index * stride, type->size);
  return one;
}

DenseMatrix DenseMatrix::after(cusparseOperation_t op) const {
  require_enumerator(op, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "cusparseOperation_t");
  DenseMatrix view = *this;
  if (op == CUSPARSE_OPERATION_NON_TRANSPOSE) return view;
  std::swap(view.rows, view.columns);
  view.order = order == CUSPARSE_ORDER_ROW ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW;
  return view;
}

std::vector<std::int64_t> read_offsets(Operands& use, Indices offsets, std::int64_t count, std::int64_t nnz,
                                       int base, const char* name) {
  if (count == 0 && nnz == 0) return {0};
  std::vector<std::int64_t> all =
      read_integers(use, offsets, count + 1, fmt::format("{}'s array of offsets", name));
  for (std::int64_t i = 0; i <= count; ++i) {
    const auto refuse = [&](const std::string& reason) {
      use.fault(Kind::out_of_bounds, name,
                fmt::format("has the offset {} at position {}, but {}", all[i], i, reason));
    };
    if (i == 0 && all[i] != base) refuse(fmt::format("its index base is {}", base));
    if (i > 0 && all[i] < all[i - 1] + base) refuse(fmt::format("the one before is {}", all[i - 1] + base));
    if (all[i] - base > nnz || (i == count && all[i] - base != nnz))
      refuse(fmt::format("its {} entries end at {}", nnz, nnz + base));
    all[i] -= base;
  }
  return all;
}

std::vector<std::int64_t> read_indices(Operands& use, Indices indices, std::int64_t count, std::int64_t limit,
                                       int base, const char* noun, const char* name) {
  std::vector<std::int64_t> all =
      read_integers(use, indices, count, fmt::format("{}'s array of {} indices", name, noun));
  for (std::int64_t i = 0; i < count; ++i) {
    if (all[i] < base || all[i] - base >= limit) {
      use.fault(Kind::out_of_bounds, name,
                fmt::format("has the {0} index {1} at position {2}, but its {0}s are {3} to {4}", noun,
                            all[i], i, base, limit - 1 + base));
    }
    all[i] -= base;
  }
  return all;
}

std::vector<Entry> read_pattern(Operands& use, const SparseMatrix& matrix, const char* name) {
  const bool by_columns = matrix.format == CUSPARSE_FORMAT_CSC;
  const std::vector<std::int64_t> outer =
      matrix.format == CUSPARSE_FORMAT_COO
          ? read_indices(use, matrix.outer, matrix.nnz, matrix.rows, matrix.base, "row", name)
          : read_offsets(use, matrix.outer, by_columns ? matrix.columns : matrix.rows, matrix.nnz,
                         matrix.base, name);
  const std::vector<std::int64_t> inner =
      read_indices(use, matrix.inner, matrix.nnz, by_columns ? matrix.rows : matrix.columns, matrix.base,
                   by_columns ? "row" : "column", name);
  std::vector<Entry> entries;
  entries.reserve(matrix.nnz);
  for (std::int64_t i = 0, line = 0; i < matrix.nnz; ++i) {
    if (matrix.format == CUSPARSE_FORMAT_COO) {
      line = outer[i];
    } else {
      while (outer[line + 1] <= i) ++line;
    }
    entries.push_back(by_columns ? Entry{inner[i], line} : Entry{line, inner[i]});
  }
  return entries;
}

std::vector<Entry> read_entries(Operands& use, const SparseMatrix& matrix, cusparseOperation_t op,
                                const char* name) {
  std::vector<Entry> entries = read_pattern(use, matrix, name);
  touch_values(use, matrix, abi::access::reads, name);
  for (std::size_t i = 0; Entry& entry : entries) {
    entry.value = matrix.type->load(matrix.values, i++);
    if (op != CUSPARSE_OPERATION_NON_TRANSPOSE) std::swap(entry.row, entry.column);
    if (op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) entry.value = std::conj(entry.value);
  }
  return entries;
}

void write_values(Operands& use, const SparseMatrix& matrix, std::span<const Entry> entries,
                  const char* name) {
  touch_values(use, matrix, abi::access::writes, name);
  for (std::size_t i = 0; i < entries.size(); ++i)
    matrix.type->store(const_cast<void*>(matrix.values), i, entries[i].value);
}

Table::Table(Operands& use, const DenseMatrix& matrix, const char* name)
    : matrix_(matrix),
      operand_(use.array(matrix.values, matrix.type->size, span_of(matrix), name)),
      numbers_(matrix.rows * matrix.columns) {}

// In the order of memory, so that neighbours make one access.
template <class Visit>
void Table::visit(std::uint32_t flags, const std::vector<bool>& is_needed, Visit visit_element) {
  const bool by_rows = matrix_.order == CUSPARSE_ORDER_ROW;
  const auto each = [&](auto action) {
    for (std::int64_t line = 0; line < (by_rows ? matrix_.rows : matrix_.columns); ++line) {
      for (std::int64_t i = 0; i < (by_rows ? matrix_.columns : matrix_.rows); ++i) {
        const std::int64_t row = by_rows ? line : i, column = by_rows ? i : line;
        if (is_needed.empty() || is_needed[row])
          action(numbers_[row * matrix_.columns + column], line * matrix_.ld + i);
      }
    }
  };
  std::size_t begin = 0, end = 0;
  each([&](AnyNumber&, std::size_t index) {
    if (index != end) {
      operand_.touch(begin, end - begin, flags);
      begin = index;
    }
    end = index + 1;
  });
  operand_.touch(begin, end - begin, flags);
  each(visit_element);
}

void Table::read(bool conjugates, const std::vector<bool>& is_needed) {
  visit(abi::access::reads, is_needed, [&](AnyNumber& number, std::size_t index) {
    number = matrix_.type->load(matrix_.values, index);
    if (conjugates) number = std::conj(number);
  });
}

void Table::write() {
  visit(abi::access::writes, {}, [&](AnyNumber number, std::size_t index) {
    matrix_.type->store(const_cast<void*>(matrix_.values), index, number);
  });
}

std::vector<bool> used_by(std::span<const Entry> entries, std::int64_t Entry::* member, std::int64_t count) {
  std::vector<bool> is_used(count);
  for (const Entry& entry : entries) is_used[entry.*member] = true;
  return is_used;
}

}  // namespace warpsan::api::sparse
