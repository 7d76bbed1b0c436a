// A transform reads what a generator in another stream writes, and then has no room for its padded rows.
// expect: stream-race out-of-bounds
// also: uninitialized-read
// flags: -lcufft -lcurand
// seeds: 1
#include <cufft.h>
#include <curand.h>

#include "../expect.h"

int main() {
  constexpr int kSide = 4, kPadded = kSide * (kSide + 2);
  float* signal;
  cufftComplex* spectrum;
  cudaStream_t stream;
  curandGenerator_t generator;
  cufftHandle plan;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MTGP32);
  curandSetStream(generator, stream);
  cufftPlan2d(&plan, kSide, kSide, CUFFT_R2C);
#ifdef FIXED
  cufftSetStream(plan, stream);
  const int count = kPadded;
#else
  const int count = kSide * kSide;
#endif
  cudaMalloc(&signal, count * sizeof(float));
  cudaMalloc(&spectrum, kPadded * sizeof(float));
  curandGenerateUniform(generator, signal, count);  // <- here
  cufftExecR2C(plan, signal, spectrum);  // <- here
  cudaDeviceSynchronize();
  cufftExecR2C(plan, signal, (cufftComplex*)signal);  // <- here
  return finish();
}
