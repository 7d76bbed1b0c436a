// The generators whose numbers are not a GPU's still have the right mean and variance.
// expect: clean
// flags: -lcurand
// seeds: 1
#include <curand.h>

#include <cmath>
#include <vector>

#include "../expect.h"

constexpr int kCount = 20000;

template <class T>
bool has_moments(const std::vector<T>& values, double mean, double variance) {
  double sum = 0, squares = 0;
  for (const double value : values) sum += value, squares += (value - mean) * (value - mean);
  return std::abs(sum / kCount - mean) < 5 * std::sqrt(variance / kCount) && std::abs(squares / kCount / variance - 1) < 0.06;
}

int main() {
  std::vector<float> reals(kCount);
  std::vector<unsigned> counts(kCount);
  curandGenerator_t generator;
  for (const curandRngType_t type : {CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937}) {
    curandCreateGeneratorHost(&generator, type);
    curandGenerateUniform(generator, reals.data(), kCount);
    EXPECT(has_moments(reals, 0.5, 1.0 / 12));
    curandGenerateNormal(generator, reals.data(), kCount, 3, 2);
    EXPECT(has_moments(reals, 3, 4));
  }
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    curandCreateGeneratorHost(&generator, type);
    for (const double lambda : {2.5, 3000.0}) {
      curandGeneratePoisson(generator, counts.data(), kCount, lambda);
      EXPECT(has_moments(counts, lambda, lambda));
    }
  }
  return finish();
}
