// Times BiCGSTAB in float and double, on the GPU and on one core of the CPU. Prints Markdown.
#include <cstdio>
#include <numeric>
#include <random>
#include <stdexcept>

#include "../../kernels/solver/bicgstab.h"
#include "../../kernels/solver/csr.h"
#include "host_time.h"

namespace {

template <class T>
struct System {
  // With `is_dense`, small random numbers fill the rest of the matrix.
  System(int side, bool is_dense) : sparse(bicgstab::convection_diffusion<T>(side)), n(sparse.n()), b(n, 1) {
    if (!is_dense) return;
    std::minstd_rand random;
    dense.resize(static_cast<std::size_t>(n) * n);
    for (T& entry : dense) entry = std::uniform_real_distribution<T>(-1e-5, 1e-5)(random);
    for (std::size_t row = 0; row < b.size(); ++row)
      for (int k = sparse.row_starts[row]; k < sparse.row_starts[row + 1]; ++k)
        dense[row * n + sparse.columns[k]] = sparse.values[k];
  }

  void multiply(const std::vector<T>& x, std::vector<T>& product) const {
    for (std::size_t row = 0; row < x.size(); ++row)
      product[row] = dense.empty() ? sparse.row_times(row, x)
                                   : std::transform_reduce(x.begin(), x.end(), &dense[row * n], T{0});
  }

  bicgstab::Csr<T> sparse;
  int n;
  std::vector<T> dense, b;
};

template <class T>
bicgstab_result solve_on_gpu(const System<T>& system, double tolerance, int max_iterations) {
  const auto [csr, dense] = [] {
    if constexpr (std::is_same_v<T, float>)
      return std::pair(&bicgstab_csr_f32, &bicgstab_dense_f32);
    else
      return std::pair(&bicgstab_csr_f64, &bicgstab_dense_f64);
  }();
  const bicgstab::Csr<T>& a = system.sparse;
  std::vector<T> x(system.n);
  bicgstab_result result;
  const bicgstab_status status = system.dense.empty()
                                     ? csr(system.n, a.row_starts.data(), a.columns.data(), a.values.data(),
                                           system.b.data(), x.data(), tolerance, max_iterations, &result)
                                     : dense(system.n, system.dense.data(), system.n, BICGSTAB_ROW_MAJOR,
                                             system.b.data(), x.data(), tolerance, max_iterations, &result);
  if (status >= BICGSTAB_BAD_INPUT) throw std::runtime_error(bicgstab_last_error());
  return result;
}

// The same steps as on the GPU. Returns a number that depends on all of them.
template <class T>
double iterate_on_cpu(const System<T>& system, int iterations) {
  const std::size_t n = system.n;
  const auto dot = [](const std::vector<T>& a, const std::vector<T>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                                 std::multiplies<double>());
  };
  const std::vector<T>& r0 = system.b;
  std::vector<T> x(n), r = r0, p(n), v(n), t(n);
  double rho = dot(r, r);
  T beta = 0, omega = 0;
  for (int iteration = 0; iteration < iterations && dot(r, r) != 0; ++iteration) {
    for (std::size_t i = 0; i < n; ++i) p[i] = r[i] + beta * (p[i] - omega * v[i]);
    system.multiply(p, v);
    const T alpha = rho / dot(r0, v);
    for (std::size_t i = 0; i < n; ++i) r[i] -= alpha * v[i];
    system.multiply(r, t);
    omega = dot(t, r) / dot(t, t);
    for (std::size_t i = 0; i < n; ++i) {
      x[i] += alpha * p[i] + omega * r[i];
      r[i] -= omega * t[i];
    }
    const double next_rho = dot(r0, r);
    beta = next_rho / rho * (alpha / omega);
    rho = next_rho;
  }
  return dot(x, x);
}

// The difference between a long and a short solve leaves out what both spend on setting up.
template <class Solve>
double microseconds_for_iteration(int few, int many, Solve solve) {
  return (host_microseconds([&] { solve(many); }) - host_microseconds([&] { solve(few); })) / (many - few);
}

template <class T>
void print_iteration(int side, bool is_dense) {
  const System<T> system(side, is_dense);
  const double gpu = microseconds_for_iteration(16, 208, [&](int iterations) {
    if (solve_on_gpu(system, 0, iterations).iterations != iterations)
      throw std::runtime_error("the solver stopped early");
  });
  const double cpu =
      microseconds_for_iteration(1, system.n <= 10'000 && !is_dense ? 101 : 9, [&](int iterations) {
        if (!(iterate_on_cpu(system, iterations) > 0))
          throw std::runtime_error("the CPU's iteration broke down");
      });
  std::printf("| %s, %d unknowns | %s | %.1f | %.0f | %.0f |\n", is_dense ? "Dense" : "CSR", system.n,
              sizeof(T) == 4 ? "float" : "double", gpu, cpu, cpu / gpu);
}

template <class T>
void print_solve(int side) {
  const System<T> system(side, false);
  bicgstab_result result{};
  const double time = host_microseconds([&] { result = solve_on_gpu(system, 1e-10, 20'000); });
  std::printf("| CSR, %d unknowns | %s | %d | %d | %.1e | %.1f |\n", system.n,
              sizeof(T) == 4 ? "float" : "double", result.iterations, result.restarts, result.residual,
              time / 1000);
}

}  // namespace

int main() try {
  std::printf(
      "| BiCGSTAB, one iteration | Type | GPU, µs | One CPU core, µs | CPU / GPU "
      "|\n|---|---|---:|---:|---:|\n");
  for (const auto& [side, is_dense] : {std::pair(100, false), {1000, false}, {64, true}}) {
    print_iteration<float>(side, is_dense);
    print_iteration<double>(side, is_dense);
  }
  std::printf(
      "\n| BiCGSTAB on the GPU, asked for 1e-10 | Type | Iterations | Restarts | True residual | ms, with "
      "copies |\n"
      "|---|---|---:|---:|---:|---:|\n");
  for (const int side : {100, 1000}) {
    print_solve<float>(side);
    print_solve<double>(side);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
