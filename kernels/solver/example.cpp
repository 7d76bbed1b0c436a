// bicgstab_example [MATRIX.mtx [B.mtx]]: solves a system to a relative residual of 1e-10.
//
// Without a file it takes a convection-diffusion system of 10,000 unknowns. Without B, b is all ones.
#include <cstdio>
#include <stdexcept>
#include <string>

#include "bicgstab.h"
#include "csr.h"

namespace {

constexpr double kTolerance = 1e-10;
constexpr int kMaxIterations = 10'000;

bicgstab::Csr<double> read(const char* path, int& column_count) {
  bicgstab_matrix file;
  if (bicgstab_read_matrix_market(path, &file) != BICGSTAB_OK)
    throw std::runtime_error(bicgstab_last_error());
  const int entries = file.row_starts[file.row_count];
  bicgstab::Csr<double> matrix{{file.row_starts, file.row_starts + file.row_count + 1},
                               {file.columns, file.columns + entries},
                               {file.values, file.values + entries}};
  column_count = file.column_count;
  bicgstab_free_matrix(&file);
  return matrix;
}

bicgstab::Csr<double> read_square(const char* path) {
  int columns = 0;
  bicgstab::Csr<double> a = read(path, columns);
  if (columns != a.n()) throw std::runtime_error(std::string(path) + ": the matrix is not square");
  return a;
}

std::vector<double> read_vector(const char* path, int n) {
  int columns = 0;
  const bicgstab::Csr<double> b = read(path, columns);
  if (columns != 1 || b.n() != n)
    throw std::runtime_error(std::string(path) + ": b must have " + std::to_string(n) + " rows and 1 column");
  return b.times({1});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 3) throw std::runtime_error("usage: bicgstab_example [MATRIX.mtx [B.mtx]]");
  const auto a = argc > 1 ? read_square(argv[1]) : bicgstab::convection_diffusion<double>(100);
  const std::vector<double> b = argc > 2 ? read_vector(argv[2], a.n()) : std::vector<double>(a.n(), 1);

  std::vector<double> x(a.n());
  bicgstab_result result;
  const bicgstab_status status =
      bicgstab_csr_f64(a.n(), a.row_starts.data(), a.columns.data(), a.values.data(), b.data(), x.data(),
                       kTolerance, kMaxIterations, &result);
  if (status >= BICGSTAB_BAD_INPUT) throw std::runtime_error(bicgstab_last_error());

  const double on_host = a.residual(b, x);
  std::printf("%d unknowns: %s after %d iterations, residual %.2e (on the host %.2e)\n", a.n(),
              bicgstab_status_name(status), result.iterations, result.residual, on_host);
  return status == BICGSTAB_OK && !(on_host > 1.01 * kTolerance) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
