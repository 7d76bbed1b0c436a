// The kernels of BiCGSTAB.
//
// The scalars never leave the device: the block that finishes a dot product last derives them from it. Once
// the iteration has stopped, all its kernels do nothing, so the host can queue many before it looks.
//
// Dot products and scalars are doubles, also where the vectors are floats.
#pragma once

#include "../library/collectives.cuh"

namespace bicgstab {

using kernels::grid_thread;
using kernels::grid_threads;

constexpr int kBlock = 256;

// `lanes` threads share a row, and each adds up its part. `Sum` is the type in which it does.
template <class T>
struct CsrMatrix {
  template <class Sum>
  __device__ Sum part_of_row(std::size_t row, int part, const T* x) const {
    Sum sum = 0;
    const unsigned end = row_starts[row + 1] - base;
    for (unsigned k = row_starts[row] - base + static_cast<unsigned>(part); k < end; k += lanes)
      sum += static_cast<Sum>(values[k]) * x[columns[k] - base];
    return sum;
  }

  const int *row_starts, *columns;
  const T* values;
  int base, lanes;
};

template <class T>
struct DenseMatrix {
  template <class Sum>
  __device__ Sum part_of_row(std::size_t row, int part, const T* x) const {
    Sum sum = 0;
#pragma unroll 4
    for (std::size_t column = part; column < n; column += lanes)
      sum += static_cast<Sum>(rows[row * n + column]) * x[column];
    return sum;
  }

  const T* rows;
  std::size_t n;
  int lanes;
};

enum class Phase : int { running, converged, at_limit, broken_down };

struct Scalars {
  double rho, alpha, omega, beta;
  double residual_squared, goal_squared;
  int iterations, max_iterations;
  Phase phase;
  unsigned arrived;
};

struct Dots {
  __device__ Dots operator+(const Dots& other) const { return {first + other.first, second + other.second}; }
  double first, second;
};

// The names are those of the literature. `r` also holds s, the residual after half a step.
template <class T>
struct State {
  std::size_t n;
  const T* b;
  T *x, *r, *r0, *p, *v, *t;
  Dots* of_blocks;
  Scalars* scalars;
};

// Adds up every thread's `dots`, always in the same order, and calls `finish` with the sums in one thread.
template <class T, class Finish>
__device__ void sum_over_grid(const State<T>& state, Dots dots, Finish finish) {
  using Block = kernels::ShuffleReduction<kBlock>;
  dots = Block::reduce(dots, kernels::Plus{});
  if (threadIdx.x == 0) state.of_blocks[blockIdx.x] = dots;
  if (!kernels::is_last_block(&state.scalars->arrived)) return;
  dots = {};
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kBlock) dots = dots + state.of_blocks[block];
  dots = Block::reduce(dots, kernels::Plus{});
  if (threadIdx.x == 0) finish(*state.scalars, dots);
}

// Calls `use(row, product)` for each row of A x, in some thread.
template <class Sum, class Matrix, class T, class Use>
__device__ void multiply(const Matrix& a, std::size_t n, const T* x, Use use) {
  const int part = threadIdx.x % a.lanes;
  const std::size_t rows_in_block = kBlock / a.lanes;
  for (std::size_t first = blockIdx.x * rows_in_block; first < n; first += gridDim.x * rows_in_block) {
    const std::size_t row = first + threadIdx.x / a.lanes;
    const Sum own = row < n ? a.template part_of_row<Sum>(row, part, x) : 0;
    const Sum product = kernels::warp_reduce(own, kernels::Plus{}, a.lanes);
    if (part == 0 && row < n) use(row, product);
  }
}

__device__ inline Phase phase_after_step(const Scalars& s, bool can_go_on) {
  if (s.residual_squared <= s.goal_squared) return Phase::converged;
  if (!can_go_on || !isfinite(s.residual_squared)) return Phase::broken_down;
  return s.iterations < s.max_iterations ? Phase::running : Phase::at_limit;
}

// Starts, or starts again, from the true residual: r = r0 = b - A x.
template <class Matrix, class T>
__global__ void __launch_bounds__(kBlock) restart(const Matrix a, const State<T> state) {
  Dots dots{};
  multiply<double>(a, state.n, state.x, [&](std::size_t i, double product) {
    const double r = state.b[i] - product;
    state.r[i] = state.r0[i] = static_cast<T>(r);
    state.p[i] = state.v[i] = 0;
    dots.first += r * r;
  });
  sum_over_grid(state, dots, [](Scalars& s, Dots sums) {
    s.rho = s.residual_squared = sums.first;
    s.beta = s.omega = 0;
    s.phase = phase_after_step(s, true);
  });
}

// p = r + beta (p - omega v)
template <class T>
__global__ void __launch_bounds__(kBlock) update_direction(const State<T> state) {
  if (state.scalars->phase != Phase::running) return;
  const T beta = state.scalars->beta, omega = state.scalars->omega;
  for (std::size_t i = grid_thread(); i < state.n; i += grid_threads())
    state.p[i] = state.r[i] + beta * (state.p[i] - omega * state.v[i]);
}

// v = A p, and alpha = rho / (r0, v)
template <class Matrix, class T>
__global__ void __launch_bounds__(kBlock) find_alpha(const Matrix a, const State<T> state) {
  if (state.scalars->phase != Phase::running) return;
  Dots dots{};
  multiply<T>(a, state.n, state.p, [&](std::size_t i, T v) {
    state.v[i] = v;
    dots.first += static_cast<double>(state.r0[i]) * v;
  });
  sum_over_grid(state, dots, [](Scalars& s, Dots sums) {
    s.alpha = s.rho / sums.first;
    if (!isfinite(static_cast<T>(s.alpha)) || s.alpha == 0) s.phase = Phase::broken_down;
  });
}

// s = r - alpha v
template <class T>
__global__ void __launch_bounds__(kBlock) take_half_step(const State<T> state) {
  if (state.scalars->phase != Phase::running) return;
  const T alpha = state.scalars->alpha;
  for (std::size_t i = grid_thread(); i < state.n; i += grid_threads()) state.r[i] -= alpha * state.v[i];
}

// t = A s, and omega = (t, s) / (t, t). If the half step has solved the system, that is 0 / 0.
template <class Matrix, class T>
__global__ void __launch_bounds__(kBlock) find_omega(const Matrix a, const State<T> state) {
  if (state.scalars->phase != Phase::running) return;
  Dots dots{};
  multiply<T>(a, state.n, state.r, [&](std::size_t i, T t) {
    state.t[i] = t;
    dots = dots + Dots{static_cast<double>(t) * state.r[i], static_cast<double>(t) * t};
  });
  sum_over_grid(state, dots, [](Scalars& s, Dots sums) {
    s.omega = sums.second == 0 ? 0 : sums.first / sums.second;
    if (!isfinite(static_cast<T>(s.omega))) s.phase = Phase::broken_down;
  });
}

// x += alpha p + omega s, r = s - omega t, and the next rho and beta.
template <class T>
__global__ void __launch_bounds__(kBlock) finish_step(const State<T> state) {
  if (state.scalars->phase != Phase::running) return;
  const T alpha = state.scalars->alpha, omega = state.scalars->omega;
  Dots dots{};
  for (std::size_t i = grid_thread(); i < state.n; i += grid_threads()) {
    const T s = state.r[i], r = s - omega * state.t[i];
    state.x[i] += alpha * state.p[i] + omega * s;
    state.r[i] = r;
    dots = dots + Dots{static_cast<double>(state.r0[i]) * r, static_cast<double>(r) * r};
  }
  sum_over_grid(state, dots, [](Scalars& s, Dots sums) {
    s.beta = sums.first / s.rho * (s.alpha / s.omega);
    s.rho = sums.first;
    s.residual_squared = sums.second;
    ++s.iterations;
    s.phase = phase_after_step(s, s.rho != 0 && isfinite(static_cast<T>(s.beta)));
  });
}

// Turns a matrix that was stored by columns into one stored by rows, in place.
template <class T>
__global__ void transpose(T* a, std::size_t n) {
  for (std::size_t i = grid_thread(); i < n * n; i += grid_threads()) {
    const std::size_t mirror = i % n * n + i / n;
    if (mirror <= i) continue;
    const T here = a[i];
    a[i] = a[mirror];
    a[mirror] = here;
  }
}

}  // namespace bicgstab
