// Each workload does its job twice, as a plain loop on the host and as kernels, and prints both times.
#pragma once
#include "../harness.h"

inline double scaleOf(char** argv) { return argv[1] ? std::atof(argv[1]) : 1; }

inline int report(double baselineSeconds, double seconds, bool correct) {
  std::printf("baseline=%.6f seconds=%.6f %s\n", baselineSeconds, seconds, correct ? "ok" : "wrong");
  return !correct;
}

// The best of three, so `loop` must give the same result each time.
template <class Loop>
double baseline(Loop loop) {
  const double seconds = std::min({secondsOf(loop), secondsOf(loop), secondsOf(loop)});
  if (HOST_LOOP_ONLY) std::exit(report(seconds, 0, true));
  return seconds;
}

// C = A B for square row-major matrices.
inline void multiply(const std::vector<float>& a, const std::vector<float>& b, std::vector<float>& c, int n) {
  std::fill(c.begin(), c.end(), 0.f);
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) {
      const float factor = a[i * n + k];
      for (int j = 0; j < n; j++) c[i * n + j] += factor * b[k * n + j];
    }
}
