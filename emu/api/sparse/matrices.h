// cuSPARSE's matrices: what a descriptor says of one, and how a routine reads and writes it.
//
// Invariant: every index is checked before it is followed. A routine works on copies in complex doubles,
// whatever the format and the types, and its results are rounded once.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "api/library/any_number.h"
#include "api/library/operands.h"
#include "include/libraries/cusparse.h"

namespace warpsan::api::sparse {

using namespace library;

struct Indices {
  const void* first;
  cusparseIndexType_t type;
};

struct SparseMatrix {
  cusparseFormat_t format;
  std::int64_t rows, columns, nnz;
  Indices outer;  // The offsets, or the row indices of COO.
  Indices inner;
  const void* values;
  cusparseIndexBase_t base;
  const NumberType* type;
  int batch = 1;
  std::int64_t outer_stride = 0, stride = 0;  // Within a batch.
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;

  // One of a batch. A single matrix stands for each.
  [[nodiscard]] SparseMatrix at(int index) const;
};

// A vector is one column.
struct DenseMatrix {
  std::int64_t rows, columns, ld;
  const void* values;
  const NumberType* type;
  cusparseOrder_t order;
  int batch = 1;
  std::int64_t stride = 0;

  [[nodiscard]] DenseMatrix at(int index) const;
  // The same memory, with rows and columns exchanged unless `op` is none.
  [[nodiscard]] DenseMatrix after(cusparseOperation_t op) const;
};

// Indices count from zero.
struct Entry {
  std::int64_t row, column;
  AnyNumber value{};
};

// The entries in the order in which they are stored, with no values. A bad index ends the routine.
std::vector<Entry> read_pattern(Operands& use, const SparseMatrix& matrix, const char* name);
// With their values, and transposed or conjugated as `op` says.
std::vector<Entry> read_entries(Operands& use, const SparseMatrix& matrix, cusparseOperation_t op,
                                const char* name);
void write_values(Operands& use, const SparseMatrix& matrix, std::span<const Entry> entries,
                  const char* name);

// The first entry of each of `count` rows, then the end of the last.
std::vector<std::int64_t> read_offsets(Operands& use, Indices offsets, std::int64_t count, std::int64_t nnz,
                                       int base, const char* name);
// Each must be below `limit`. `noun` is "row" or "column".
std::vector<std::int64_t> read_indices(Operands& use, Indices indices, std::int64_t count, std::int64_t limit,
                                       int base, const char* noun, const char* name);

// A copy of a dense matrix.
class Table {
 public:
  // All zeros. It checks first that `matrix` lies in an allocation.
  Table(Operands& use, const DenseMatrix& matrix, const char* name);

  // Only the rows for which `is_needed` is true, or all if it is empty.
  void read(bool conjugates = false, const std::vector<bool>& is_needed = {});
  void write();

  std::span<AnyNumber> operator[](std::int64_t row) {
    return std::span(numbers_).subspan(row * matrix_.columns, matrix_.columns);
  }
  std::span<AnyNumber> all() { return numbers_; }

 private:
  template <class Visit>
  void visit(std::uint32_t flags, const std::vector<bool>& is_needed, Visit visit_element);

  DenseMatrix matrix_;
  Operand operand_;
  std::vector<AnyNumber> numbers_;
};

// For each index below `count`, whether an entry has it as this member.
std::vector<bool> used_by(std::span<const Entry> entries, std::int64_t Entry::* member, std::int64_t count);

// Real numbers stay real, where complex arithmetic would make a NaN of an infinity.
inline AnyNumber times(AnyNumber a, AnyNumber b) {
  return a.imag() == 0 && b.imag() == 0 ? AnyNumber(a.real() * b.real()) : a * b;
}
inline AnyNumber quotient(AnyNumber a, AnyNumber b) {
  return a.imag() == 0 && b.imag() == 0 ? AnyNumber(a.real() / b.real()) : a / b;
}

}  // namespace warpsan::api::sparse
