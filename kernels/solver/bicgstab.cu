// The host's side of BiCGSTAB: it checks the input, queues iterations, and decides when to start again.
#include "bicgstab.h"

#include <cmath>
#include <limits>

#include "errors.h"
#include "iteration.cuh"

namespace bicgstab {
namespace {

using kernels::check;
using kernels::Context;
using kernels::DeviceArray;
using kernels::divide_up;
using std::to_string;

constexpr int kIterationsBetweenLooks = 16;
constexpr std::size_t kRowsForThread = 4;  // Fewer are not worth a block's part in a dot product.
constexpr double kLeastGain = 0.9;         // A restart must shrink the true residual at least by this factor.

void require(bool holds, const char* otherwise) {
  if (!holds) throw BadInput(otherwise);
}

// Returns the largest magnitude.
template <class T>
T require_finite(const T* values, std::size_t count, const char* name, std::size_t first_index = 0) {
  if (values == nullptr && count != 0) throw BadInput(std::string(name) + " is null");
  T largest = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (!std::isfinite(values[i]))
      throw BadInput(std::string(name) + "[" + to_string(first_index + i) + "] is not finite");
    largest = std::max(largest, std::abs(values[i]));
  }
  return largest;
}

void require_csr(int n, const int* row_starts, const int* columns) {
  require(row_starts != nullptr, "row_starts is null");
  const int base = row_starts[0];
  if (base != 0 && base != 1) throw BadInput("row_starts[0] is " + to_string(base) + ", not 0 or 1");
  for (int row = 0; row < n; ++row)
    if (row_starts[row + 1] < row_starts[row])
      throw BadInput("row_starts[" + to_string(row + 1) + "] is less than the one before it");
  require(columns != nullptr || row_starts[n] == base, "columns is null");
  for (int k = 0; k < row_starts[n] - base; ++k)
    if (columns[k] < base || columns[k] - base >= n)
      throw BadInput("columns[" + to_string(k) + "] is " + to_string(columns[k]) + ", outside " +
                     to_string(base) + " to " + to_string(n - 1 + base));
}

// A power of two that leaves each lane four entries or more.
int lanes_for(std::size_t row_length) {
  int lanes = 1;
  while (lanes < kernels::kWarp && row_length >= 8U * lanes) lanes *= 2;
  return lanes;
}

template <class T>
struct Problem {
  int n;
  const T* b;
  T* x;
  double tolerance;
  int max_iterations;
  bicgstab_result* result;

  void report(bicgstab_result outcome) const {
    if (result != nullptr) *result = outcome;
  }

  void check_arguments() const {
    report({0, 0, std::numeric_limits<double>::quiet_NaN()});
    require(n >= 0, "n is negative");
    require(tolerance >= 0, "the tolerance is negative or NaN");
    require(max_iterations >= 0, "max_iterations is negative");
    require_finite(x, n, "x");
  }
};

template <class Matrix, class T>
class Solver {
 public:
  Solver(const Matrix& a, const std::vector<T>& b, const std::vector<T>& x, const Scalars& start)
      : a_(a), b_(b), x_(x), best_x_(x), vectors_(5 * padded(b.size())), scalars_(&start, 1) {
    const std::size_t n = b.size(), blocks = divide_up(n, kBlock * kRowsForThread);
    const Context context;
    vector_grid_ = context.grid_for(finish_step<T>, kBlock, blocks);
    matrix_grid_ = context.grid_for(find_omega<Matrix, T>, kBlock,
                                    a.lanes == 1 ? blocks : divide_up(n, kBlock / a.lanes));
    of_blocks_ = DeviceArray<Dots>(std::max(vector_grid_, matrix_grid_));
    const auto vector = [&](int i) { return vectors_.data() + i * padded(n); };
    state_ = {n,         b_.data(), x_.data(), vector(0),         vector(1),
              vector(2), vector(3), vector(4), of_blocks_.data(), scalars_.data()};
  }

  // The scalars that it returns hold the true residual.
  Scalars restart() {
    bicgstab::restart<<<matrix_grid_, kBlock>>>(a_, state_);
    const Scalars scalars = look();
    if (scalars.residual_squared < best_residual_squared_) {
      copy(x_, best_x_);
      best_residual_squared_ = scalars.residual_squared;
    }
    return scalars;
  }

  // Of all the places where it has started, back to that with the least residual.
  void go_back_to_best() { copy(best_x_, x_); }

  Scalars iterate_until_stopped() {
    for (;;) {
      for (int i = 0; i < kIterationsBetweenLooks; ++i) {
        update_direction<<<vector_grid_, kBlock>>>(state_);
        find_alpha<<<matrix_grid_, kBlock>>>(a_, state_);
        take_half_step<<<vector_grid_, kBlock>>>(state_);
        find_omega<<<matrix_grid_, kBlock>>>(a_, state_);
        finish_step<<<vector_grid_, kBlock>>>(state_);
      }
      if (const Scalars scalars = look(); scalars.phase != Phase::running) return scalars;
    }
  }

  std::vector<T> x() const { return x_.to_host(); }

 private:
  static std::size_t padded(std::size_t n) { return divide_up(n, kernels::kWarp) * kernels::kWarp; }

  static void copy(const DeviceArray<T>& from, const DeviceArray<T>& to) {
    check(cudaMemcpy(to.data(), from.data(), from.size() * sizeof(T), cudaMemcpyDeviceToDevice));
  }

  Scalars look() const {
    check(cudaGetLastError());
    return scalars_.to_host().front();
  }

  Matrix a_;
  DeviceArray<T> b_, x_, best_x_, vectors_;
  double best_residual_squared_ = HUGE_VAL;
  DeviceArray<Scalars> scalars_;
  DeviceArray<Dots> of_blocks_;
  State<T> state_{};
  unsigned vector_grid_ = 0, matrix_grid_ = 0;
};

// Rounding lets the recurrence drift from the true residual, and a breakdown may be the bad luck of one r0.
// Starting again from the true residual cures both, unless the last round gained nothing.
template <class Matrix, class T>
bicgstab_status iterate(Solver<Matrix, T>& solver, Scalars& now, int& restarts) {
  for (now = solver.restart(); now.phase == Phase::running; ++restarts) {
    const Scalars before = now, stopped = solver.iterate_until_stopped();
    now = solver.restart();
    if (now.phase != Phase::running) break;
    if (stopped.iterations == before.iterations) return BICGSTAB_BREAKDOWN;
    if (stopped.phase == Phase::converged &&
        now.residual_squared > kLeastGain * kLeastGain * before.residual_squared)
      return BICGSTAB_STAGNATION;
  }
  return now.phase == Phase::converged  ? BICGSTAB_OK
         : now.phase == Phase::at_limit ? BICGSTAB_ITERATION_LIMIT
                                        : BICGSTAB_BREAKDOWN;
}

template <class Matrix, class T>
bicgstab_status solve(const Matrix& a, const Problem<T>& problem) {
  const T largest = require_finite(problem.b, problem.n, "b");
  if (largest == 0) {
    std::fill_n(problem.x, problem.n, T{0});
    problem.report({0, 0, 0});
    return BICGSTAB_OK;
  }

  // A power of two scales b to about 1 without rounding, so that its squares neither vanish nor overflow.
  const int exponent = std::ilogb(largest);
  std::vector<T> b(problem.n), x(problem.n);
  double b_squared = 0;
  for (int i = 0; i < problem.n; ++i) {
    b[i] = std::scalbn(problem.b[i], -exponent);
    x[i] = std::scalbn(problem.x[i], -exponent);
    b_squared += static_cast<double>(b[i]) * b[i];
  }

  Scalars scalars{};
  scalars.goal_squared = problem.tolerance * problem.tolerance * b_squared;
  scalars.max_iterations = problem.max_iterations;
  Solver<Matrix, T> solver(a, b, x, scalars);
  int restarts = 0;
  const bicgstab_status status = iterate(solver, scalars, restarts);
  if (status == BICGSTAB_BREAKDOWN) {
    solver.go_back_to_best();  // The last iterate may have run away.
    scalars = solver.restart();
  }

  x = solver.x();
  bool overflows = false;
  for (int i = 0; i < problem.n; ++i) {
    problem.x[i] = std::scalbn(x[i], exponent);
    overflows |= !std::isfinite(problem.x[i]);
  }
  problem.report(
      {scalars.iterations, restarts, overflows ? HUGE_VAL : std::sqrt(scalars.residual_squared / b_squared)});
  return overflows ? BICGSTAB_BREAKDOWN : status;
}

template <class T>
bicgstab_status solve_csr(const int* row_starts, const int* columns, const T* values,
                          const Problem<T>& problem) {
  return guarded([&] {
    problem.check_arguments();
    const std::size_t n = problem.n;
    if (n == 0) return solve(CsrMatrix<T>{}, problem);
    require_csr(problem.n, row_starts, columns);
    const int base = row_starts[0];
    const std::size_t entries = row_starts[n] - base;
    require_finite(values, entries, "values");

    const DeviceArray<int> device_starts(row_starts, n + 1), device_columns(columns, entries);
    const DeviceArray<T> device_values(values, entries);
    return solve(CsrMatrix<T>{device_starts.data(), device_columns.data(), device_values.data(), base,
                              lanes_for(entries / n)},
                 problem);
  });
}

template <class T>
bicgstab_status solve_dense(const T* a, int stride, bicgstab_layout layout, const Problem<T>& problem) {
  return guarded([&] {
    problem.check_arguments();
    const std::size_t n = problem.n;
    require(stride >= problem.n, "the stride is less than n");
    require(layout == BICGSTAB_ROW_MAJOR || layout == BICGSTAB_COLUMN_MAJOR, "the layout is unknown");
    if (n == 0) return solve(DenseMatrix<T>{}, problem);
    for (std::size_t line = 0; line < n; ++line) require_finite(a + line * stride, n, "a", line * stride);

    const DeviceArray<T> rows(n * n);
    check(cudaMemcpy2D(rows.data(), n * sizeof(T), a, stride * sizeof(T), n * sizeof(T), n,
                       cudaMemcpyHostToDevice));
    if (layout == BICGSTAB_COLUMN_MAJOR)
      transpose<<<Context().grid_for(transpose<T>, kBlock, divide_up(n * n, kBlock)), kBlock>>>(rows.data(),
                                                                                                n);
    return solve(DenseMatrix<T>{rows.data(), n, lanes_for(n)}, problem);
  });
}

}  // namespace
}  // namespace bicgstab

bicgstab_status bicgstab_csr_f64(int n, const int* row_starts, const int* columns, const double* values,
                                 const double* b, double* x, double tolerance, int max_iterations,
                                 bicgstab_result* result) {
  return bicgstab::solve_csr<double>(row_starts, columns, values,
                                     {n, b, x, tolerance, max_iterations, result});
}

bicgstab_status bicgstab_csr_f32(int n, const int* row_starts, const int* columns, const float* values,
                                 const float* b, float* x, double tolerance, int max_iterations,
                                 bicgstab_result* result) {
  return bicgstab::solve_csr<float>(row_starts, columns, values,
                                    {n, b, x, tolerance, max_iterations, result});
}

bicgstab_status bicgstab_dense_f64(int n, const double* a, int stride, bicgstab_layout layout,
                                   const double* b, double* x, double tolerance, int max_iterations,
                                   bicgstab_result* result) {
  return bicgstab::solve_dense<double>(a, stride, layout, {n, b, x, tolerance, max_iterations, result});
}

bicgstab_status bicgstab_dense_f32(int n, const float* a, int stride, bicgstab_layout layout, const float* b,
                                   float* x, double tolerance, int max_iterations, bicgstab_result* result) {
  return bicgstab::solve_dense<float>(a, stride, layout, {n, b, x, tolerance, max_iterations, result});
}
