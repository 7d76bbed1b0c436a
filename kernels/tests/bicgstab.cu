#include "../solver/bicgstab.h"
#include "../solver/csr.h"
#include "support.cuh"

namespace {

using bicgstab::Csr;

template <class T>
struct Solution {
  bicgstab_status status;
  bicgstab_result result;
  std::vector<T> x;
};

auto csr_solver(double) { return bicgstab_csr_f64; }
auto csr_solver(float) { return bicgstab_csr_f32; }
auto dense_solver(double) { return bicgstab_dense_f64; }
auto dense_solver(float) { return bicgstab_dense_f32; }

template <class T>
Solution<T> solve(const Csr<T>& a, const std::vector<T>& b, double tolerance, int max_iterations = 500,
                  std::vector<T> guess = {}) {
  guess.resize(b.size());
  Solution<T> got{{}, {}, guess};
  WARPSAN_REQUIRE_CLEAN(got.status =
                            csr_solver(T{})(a.n(), a.row_starts.data(), a.columns.data(), a.values.data(),
                                            b.data(), got.x.data(), tolerance, max_iterations, &got.result));
  return got;
}

// The gap after each row or column holds NaNs.
template <class T>
Solution<T> solve_dense(const Csr<T>& a, bicgstab_layout layout, const std::vector<T>& b, double tolerance) {
  const int n = a.n(), stride = n + 2;
  std::vector<T> dense(static_cast<std::size_t>(n) * stride, NAN);
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column)
      dense[layout == BICGSTAB_ROW_MAJOR ? row * stride + column : column * stride + row] =
          a.values[row * n + column];
  Solution<T> got{{}, {}, std::vector<T>(n)};
  WARPSAN_REQUIRE_CLEAN(got.status = dense_solver(T{})(n, dense.data(), stride, layout, b.data(),
                                                       got.x.data(), tolerance, 100, &got.result));
  return got;
}

template <class T, class Entry>
Csr<T> full_matrix(int n, Entry entry) {
  Csr<T> a;
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) a.add(column, entry(row, column));
    a.end_row();
  }
  return a;
}

template <class T>
void require_solved(const Solution<T>& got, const Csr<T>& a, const std::vector<T>& b, double tolerance) {
  REQUIRE(got.status == BICGSTAB_OK);
  REQUIRE(got.result.residual <= tolerance);
  if (a.n() > 0) REQUIRE(std::abs(a.residual(b, got.x) - got.result.residual) < 1e-14);
}

template <class T>
void test_full_matrices(double tolerance) {
  for (const int n : {0, 1, 2, 33, 150}) {
    CAPTURE(n);
    const Csr<T> a = full_matrix<T>(n, [=](int row, int column) {
      return row == column ? 1 + n / 2 : random_fraction(row * n + column) - (row < column ? 0.7 : 0.4);
    });
    const auto want = generate<T>(n, [](std::size_t i) { return 1 + random_fraction(i); }), b = a.times(want);
    for (const Solution<T>& got : {solve(a, b, tolerance), solve_dense(a, BICGSTAB_ROW_MAJOR, b, tolerance),
                                   solve_dense(a, BICGSTAB_COLUMN_MAJOR, b, tolerance)}) {
      require_solved(got, a, b, tolerance);
      double worst = 0;
      for (int i = 0; i < n; ++i) worst = std::max<double>(worst, std::abs(got.x[i] - want[i]));
      REQUIRE(worst < 100 * tolerance);
    }
  }
}

std::string refusal(const Csr<double>& a, const std::vector<double>& b, double tolerance = 1e-8) {
  const Solution<double> got = solve(a, b, tolerance, 10, {7, 7, 7, 7});
  REQUIRE(got.status == BICGSTAB_BAD_INPUT);
  REQUIRE(got.x == std::vector<double>(4, 7));
  return bicgstab_last_error();
}

}  // namespace

TEST_CASE("BiCGSTAB solves full matrices in double") { test_full_matrices<double>(1e-12); }
TEST_CASE("BiCGSTAB solves full matrices in float") { test_full_matrices<float>(1e-6); }

TEST_CASE("BiCGSTAB gives the same bits in any schedule") {
  const auto a = bicgstab::convection_diffusion<double>(35);
  WARPSAN_REQUIRE_SAME_RESULT(4, solve(a, std::vector<double>(a.n(), 1), 0, 10).x);
}

TEST_CASE("BiCGSTAB takes any scale and a first guess") {
  auto a = bicgstab::convection_diffusion<double>(7);
  const std::vector<double> ones(a.n(), 1);
  for (const double scale : {1e-250, 1e250}) {
    const std::vector<double> b(a.n(), scale);
    require_solved(solve(a, b, 1e-10), a, b, 1e-10);
  }
  REQUIRE(solve(a, a.times(ones), 1e-10, 500, ones).result.iterations == 0);
  REQUIRE(solve(a, std::vector<double>(a.n()), 1e-10, 500, ones).x == std::vector<double>(a.n()));

  const std::vector<double> from_zero = solve(a, ones, 1e-10).x;
  for (int& start : a.row_starts) ++start;
  for (int& column : a.columns) ++column;
  REQUIRE(solve(a, ones, 1e-10).x == from_zero);
}

TEST_CASE("BiCGSTAB says why it did not converge") {
  const auto a = bicgstab::convection_diffusion<float>(12);
  const std::vector<float> b(a.n(), 1);
  const Solution<float> cut_short = solve(a, b, 1e-5, 3), too_exact = solve(a, b, 1e-10);
  REQUIRE(cut_short.status == BICGSTAB_ITERATION_LIMIT);
  REQUIRE(cut_short.result.iterations == 3);
  REQUIRE(std::abs(cut_short.result.residual - a.residual(b, cut_short.x)) < 1e-12);
  REQUIRE(too_exact.status == BICGSTAB_STAGNATION);
  REQUIRE(too_exact.result.restarts > 0);
  REQUIRE(std::abs(too_exact.result.residual - a.residual(b, too_exact.x)) < 1e-12);

  // A r is orthogonal to r for a rotation, and 0 for a matrix with no entries.
  const auto rotation = full_matrix<double>(2, [](int row, int column) { return row - column; });
  const Csr<double> first_step_does_harm{{0, 2, 3}, {0, 1, 0}, {1, 2, -2}};
  for (const Csr<double>& hopeless : {rotation, first_step_does_harm, Csr<double>{{0, 0, 0}, {}, {}}}) {
    const Solution<double> got = solve(hopeless, {1, 0}, 1e-10);
    REQUIRE(got.status == BICGSTAB_BREAKDOWN);
    REQUIRE(got.result.residual == 1);
    REQUIRE(got.x == std::vector<double>{0, 0});
  }
}

TEST_CASE("BiCGSTAB names what is wrong with its input") {
  const auto right = bicgstab::convection_diffusion<double>(2);
  const std::vector<double> b(4, 1);
  REQUIRE(refusal(right, {1, NAN, 1, 1}) == "b[1] is not finite");
  REQUIRE(refusal(right, b, -1) == "the tolerance is negative or NaN");
  Csr<double> wrong = right;
  wrong.values[5] = HUGE_VAL;
  REQUIRE(refusal(wrong, b) == "values[5] is not finite");
  wrong.columns[2] = 4;
  REQUIRE(refusal(wrong, b) == "columns[2] is 4, outside 0 to 3");
  wrong.row_starts[2] = 1;
  REQUIRE(refusal(wrong, b) == "row_starts[2] is less than the one before it");
  double x = 0;
  REQUIRE(bicgstab_dense_f64(1, nullptr, 1, BICGSTAB_ROW_MAJOR, b.data(), &x, 0, 1, nullptr) ==
          BICGSTAB_BAD_INPUT);
  REQUIRE(bicgstab_last_error() == std::string("a is null"));
}
