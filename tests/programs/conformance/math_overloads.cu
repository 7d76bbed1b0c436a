// Which overload a call with mixed arguments picks in device code, by the size of its result.
// expect: clean
// seeds: 1
#include <cmath>

#include "show.h"

__global__ void sizes(float f, double d, int i, unsigned u, long long l, short s) {
  VALUE(sizeof pow(f, i));
  VALUE(sizeof pow(f, f));
  VALUE(sizeof pow(f, d));
  VALUE(sizeof pow(f, u));
  VALUE(sizeof pow(i, f));
  VALUE(sizeof pow(i, i));
  VALUE(sizeof std::pow(f, i));
  VALUE(sizeof sqrt(f));
  VALUE(sizeof sqrt(i));
  VALUE(sizeof rsqrt(f));
  VALUE(sizeof exp10(f));
  VALUE(sizeof sinpi(f));
  VALUE(sizeof fabs(i));
  VALUE(sizeof abs(f));
  VALUE(sizeof abs(l));
  VALUE(sizeof abs(s));
  VALUE(sizeof fmax(f, i));
  VALUE(sizeof fmod(f, i));
  VALUE(sizeof atan2(f, d));
  VALUE(sizeof fma(f, f, i));
  VALUE(sizeof ldexp(f, i));
  VALUE(sizeof copysign(f, d));
  VALUE(sizeof min(f, d));
  VALUE(sizeof min(s, s));
  VALUE(sizeof max(l, l));
  VALUE(min(i, u));
}

int main() {
  sizes<<<1, 1>>>(1, 1, -1, 1, 1, 1);
  const cudaError_t status = cudaDeviceSynchronize();
  SHOW(status);
}
