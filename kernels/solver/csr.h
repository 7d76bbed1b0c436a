// A sparse matrix on the host, for the example, the tests and the benchmark.
#pragma once

#include <cmath>
#include <vector>

namespace bicgstab {

template <class T>
struct Csr {
  [[nodiscard]] int n() const { return static_cast<int>(row_starts.size()) - 1; }

  void add(int column, double value) {
    columns.push_back(column);
    values.push_back(static_cast<T>(value));
  }
  void end_row() { row_starts.push_back(static_cast<int>(columns.size())); }

  [[nodiscard]] double row_times(int row, const std::vector<T>& x) const {
    double sum = 0;
    for (int k = row_starts[row]; k < row_starts[row + 1]; ++k)
      sum += static_cast<double>(values[k]) * x[columns[k]];
    return sum;
  }

  [[nodiscard]] std::vector<T> times(const std::vector<T>& x) const {
    std::vector<T> product(n());
    for (int row = 0; row < n(); ++row) product[row] = static_cast<T>(row_times(row, x));
    return product;
  }

  // |b - A x| / |b|
  [[nodiscard]] double residual(const std::vector<T>& b, const std::vector<T>& x) const {
    double r_norm = 0, b_norm = 0;
    for (int row = 0; row < n(); ++row) {
      r_norm = std::hypot(r_norm, b[row] - row_times(row, x));
      b_norm = std::hypot(b_norm, b[row]);
    }
    return r_norm / b_norm;
  }

  std::vector<int> row_starts{0}, columns;
  std::vector<T> values;
};

// -laplace(u) + (20, 10) . grad(u) on the unit square, with u = 0 on its edge: central differences on a grid
// of side x side unknowns, multiplied by the square of the spacing.
template <class T>
Csr<T> convection_diffusion(int side) {
  const double along_x = 20.0 / (side + 1) / 2, along_y = 10.0 / (side + 1) / 2;
  Csr<T> a;
  for (int row = 0; row < side * side; ++row) {
    const int x = row % side, y = row / side;
    if (y > 0) a.add(row - side, -1 - along_y);
    if (x > 0) a.add(row - 1, -1 - along_x);
    a.add(row, 4);
    if (x < side - 1) a.add(row + 1, -1 + along_x);
    if (y < side - 1) a.add(row + side, -1 + along_y);
    a.end_row();
  }
  return a;
}

}  // namespace bicgstab
