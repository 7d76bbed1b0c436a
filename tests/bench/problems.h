// Inputs, sizes and CPU checks, shared by the CUDA programs and their OpenCL twins.
// A problem is built from a size: sizeFor(scale) for the timed run, `smallest` (one block) for
// the warm-up. The device result goes in `out`. Every check is exact, with or without FMA.
#pragma once
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// A well-mixed number in [0, limit) that depends only on its arguments.
inline int pick(unsigned seed, unsigned index, unsigned limit) {
  unsigned long long h = (index + 1ull + (1ull * seed << 32)) * 0x9e3779b97f4a7c15ull;
  h = (h ^ h >> 32) * 0x9e3779b97f4a7c15ull;
  return int((h >> 32) * limit >> 32);
}

template <class T>
std::vector<T> randomInts(unsigned seed, int count, int limit) {
  std::vector<T> v(count);
  for (int i = 0; i < count; i++) v[i] = T(pick(seed, i, limit));
  return v;
}

// The nearest positive multiple of `unit`.
inline int roundTo(int unit, double size) { return unit * std::max(1, int(size / unit + 0.5)); }

struct Saxpy {
  static constexpr const char* name = "saxpy";
  static constexpr int block = 256, smallest = block;
  static int sizeFor(double scale) { return roundTo(block, scale * (1 << 24)); }
  int n;
  float a = 3;
  std::vector<float> x = randomInts<float>(1, n, 1024), out = randomInts<float>(2, n, 1024);
  bool correct() const {
    for (int i = 0; i < n; i++)
      if (out[i] != a * x[i] + pick(2, i, 1024)) return false;
    return true;
  }
};

struct Matmul {
  static constexpr const char* name = "matmul";
  static constexpr int tile = 16, smallest = tile;
  static int sizeFor(double scale) { return roundTo(tile, 512 * std::cbrt(scale)); }
  int n;
  std::vector<float> a = randomInts<float>(1, n* n, 16), b = randomInts<float>(2, n* n, 16);
  std::vector<float> out = std::vector<float>(n * n, -1);
  bool correct() const {
    std::vector<float> c(n * n);
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
    return out == c;
  }
};

struct Reduce {
  static constexpr const char* name = "reduce";
  static constexpr int block = 256, smallest = block;
  static int sizeFor(double scale) { return roundTo(block, scale * (1 << 24)); }
  int n;
  std::vector<unsigned> in = randomInts<unsigned>(1, n, 256), out = {0};
  bool correct() const {
    unsigned sum = 0;
    for (unsigned v : in) sum += v;
    return out[0] == sum;
  }
};

struct Histogram {
  static constexpr const char* name = "histogram";
  static constexpr int block = 1024, smallest = block;  // one bin a thread
  static int sizeFor(double scale) { return roundTo(block, scale * (1 << 24)); }
  int n;
  std::vector<int> in = randomInts<int>(1, n, block), out = std::vector<int>(block);
  bool correct() const {
    std::vector<int> bins(block);
    for (int v : in) bins[v]++;
    return out == bins;
  }
};

struct Scan {
  static constexpr const char* name = "scan";
  static constexpr int block = 512, smallest = block;
  static int sizeFor(double scale) { return roundTo(block, scale * (1 << 22)); }
  int n;
  std::vector<int> in = randomInts<int>(1, n, 256), out = std::vector<int>(n, -1);
  bool correct() const {
    for (int i = 0; i < n; i++)
      if (out[i] != in[i] + (i % block ? out[i - 1] : 0)) return false;
    return true;
  }
};

struct Stencil {
  static constexpr const char* name = "stencil";
  static constexpr int tile = 16, smallest = tile;
  static int sizeFor(double scale) { return roundTo(tile, std::max(32.0, 1280 * std::sqrt(scale))); }
  int n;
  int launches = n == smallest ? 1 : 10;  // only the warm-up is as small as one block
  std::vector<float> in = randomInts<float>(1, n* n, 1024), out = in;
  bool correct() const {
    std::vector<float> a = in, b = in;
    for (int step = 0; step < launches; step++, a.swap(b))
      for (int y = 1; y < n - 1; y++)
        for (int i = y * n + 1; i < y * n + n - 1; i++)
          b[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
    return out == a;
  }
};

struct Transpose {
  static constexpr const char* name = "transpose";
  static constexpr int tile = 32, rows = 8, smallest = tile;
  static int sizeFor(double scale) { return roundTo(tile, 4096 * std::sqrt(scale)); }
  int n;
  std::vector<float> in = randomInts<float>(1, n* n, 1 << 24), out = std::vector<float>(n * n, -1);
  bool correct() const {
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        if (out[x * n + y] != in[y * n + x]) return false;
    return true;
  }
};

struct Spmv {
  static constexpr const char* name = "spmv";
  static constexpr int block = 256, smallest = block;
  static int sizeFor(double scale) { return roundTo(block, scale * (1 << 20)); }
  // Most rows hold 0-31 entries; one row in 64 holds 0-511.
  static std::vector<int> rowStarts(int n) {
    std::vector<int> start(n + 1);
    for (int r = 0; r < n; r++) start[r + 1] = start[r] + pick(1, r, pick(2, r, 64) ? 32 : 512);
    return start;
  }
  int n;
  std::vector<int> start = rowStarts(n), column = randomInts<int>(3, start[n], n);
  std::vector<float> value = randomInts<float>(4, start[n], 16), x = randomInts<float>(5, n, 16);
  std::vector<float> out = std::vector<float>(n, -1);
  bool correct() const {
    for (int r = 0; r < n; r++) {
      float sum = 0;
      for (int k = start[r]; k < start[r + 1]; k++) sum += value[k] * x[column[k]];
      if (out[r] != sum) return false;
    }
    return true;
  }
};

inline double parseScale(const char* text) {
  if (!text) return 1;
  char* end;
  double scale = std::strtod(text, &end);
  if (!*end && scale > 0 && scale <= 64) return scale;  // beyond 64, int indices could overflow
  std::fprintf(stderr, "scale must be a number in (0, 64]\n");
  std::exit(2);
}

template <class Work>
double secondsOf(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Warms up, runs, checks and reports. `run` returns the seconds its launches took.
template <class Problem>
int benchmark(double (*run)(Problem&), double scale, int warmUpSize = Problem::smallest) {
  Problem warmUp{warmUpSize}, problem{Problem::sizeFor(scale)};
  run(warmUp);
  double seconds = run(problem);
  bool ok = warmUp.correct() && problem.correct();
  std::printf("%s scale=%g seconds=%.6f %s\n", Problem::name, scale, seconds, ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
