#include "api/dense/matrices.h"

#include <algorithm>
#include <utility>

#include "runtime/session/session.h"

namespace warpsan::api::dense {

Shape matrix(int rows, int columns, int stride, const char* name, Op op) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  require(rows >= 0 && columns >= 0, "a matrix cannot have {} rows and {} columns", rows, columns);
  if (op != CUBLAS_OP_N) std::swap(rows, columns);
  require(stride >= std::max(rows, 1), "{} is {}, and the matrix has {} rows as it is stored, by columns",
          name, stride, rows);
  return {rows, columns, static_cast<std::size_t>(stride)};
}

Shape triangle(int n, int stride, const char* name, Fill fill, Diagonal diagonal) {
  require_enumerator(fill, CUBLAS_FILL_MODE_UPPER, "triangle");
  require_enumerator(diagonal, CUBLAS_DIAG_UNIT, "cublasDiagType_t");
  Shape shape = matrix(n, n, stride, name);
  shape.part = fill == CUBLAS_FILL_MODE_LOWER ? Shape::Part::lower : Shape::Part::upper;
  shape.without_diagonal = diagonal == CUBLAS_DIAG_UNIT;
  return shape;
}

Shape vector(int n, int increment) {
  return {1, std::max(n, 0), static_cast<std::size_t>(std::abs(std::int64_t{increment}))};
}

int order_on(Side side, int m, int n) {
  require_enumerator(side, CUBLAS_SIDE_RIGHT, "cublasSideMode_t");
  return side == CUBLAS_SIDE_LEFT ? m : n;
}

Matrix touch(Operands& use, const void* first, Type type, const Shape& shape, std::uint32_t flags,
             const char* name) {
  use.touch(first, size_of(type), shape, flags, name);
  return {const_cast<void*>(first), type, shape};
}

Number value_of(Operands& use, Type type, const Scalar& scalar) {
  if (scalar.on_device) return touch(use, scalar.on_device, type, vector(1), reads, "a scalar").at(0, 0);
  return load(type, scalar.value.data());
}

void copy(const Matrix& from, const Matrix& to) {
  const auto [rows, columns] = std::pair(from.shape.rows, from.shape.columns);
  if (rows == 0 || columns == 0) return;
  if (from.stride() == rows && to.stride() == rows)
    return convert(from.type, from.first, to.type, to.first, from.shape.stride * columns);
  for (int column = 0; column < columns; ++column)
    convert(from.type, from.address(0, column), to.type, to.address(0, column), rows);
}

Scratch::Scratch(Type type, int rows, int columns)
    : bytes_(size_of(type) * rows * columns),
      matrix_{bytes_.data(), type, {rows, columns, static_cast<std::size_t>(std::max(rows, 1))}} {}

Scratch::Scratch(Type type, const Matrix& original)
    : Scratch(type, original.shape.rows, original.shape.columns) {
  copy(original, matrix_);
}

Widened::Widened(Type type, const Matrix& original, bool keeps_values) : original_(original) {
  if (original.type == type) return;
  copy_.emplace(type, original.shape.rows, original.shape.columns);
  if (keeps_values) copy(original, **copy_);
}

void Widened::store_back() const {
  if (copy_) copy(**copy_, original_);
}

const void* Batch::at(Operands& use, Type type, int index) const {
  if (is_listed)
    return *use.read(static_cast<const void* const*>(first) + index, vector(1), "an array of pointers");
  return static_cast<const std::byte*>(first) + index * stride * static_cast<long long>(size_of(type));
}

void report_overlap(const Operands& use, const std::vector<Matrix>& outputs, const char* name) {
  if (outputs.size() < 2) return;
  const Shape& shape = outputs.front().shape;
  std::vector<std::uintptr_t> columns;
  for (const Matrix& output : outputs)
    for (int column = 0; column < shape.columns; ++column)
      columns.push_back(reinterpret_cast<std::uintptr_t>(output.address(0, column)));
  std::ranges::sort(columns);
  const std::size_t height = shape.rows * size_of(outputs.front().type);
  const auto overlap = [&](std::uintptr_t first, std::uintptr_t second) { return second - first < height; };
  if (std::ranges::adjacent_find(columns, overlap) == columns.end()) return;
  Finding finding{Kind::api_error,
                  fmt::format("in {}, the matrices {} of the batch overlap", use.routine().name, name)};
  finding.why = "a GPU computes them at the same time, so the result is undefined";
  findings().report(std::move(finding.at(use.routine().site, "call")));
}

}  // namespace warpsan::api::dense
