/* Complex numbers as float2 and double2, in C and C++. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define WARPSAN_COMPLEX(Real, Complex, f)                                                       \
  static WARPSAN_HOST_DEVICE Complex make_##Complex(Real real, Real imaginary) {                \
    Complex z = {real, imaginary};                                                              \
    return z;                                                                                   \
  }                                                                                             \
  static WARPSAN_HOST_DEVICE Real cuCreal##f(Complex z) { return z.x; }                         \
  static WARPSAN_HOST_DEVICE Real cuCimag##f(Complex z) { return z.y; }                         \
  static WARPSAN_HOST_DEVICE Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }           \
  static WARPSAN_HOST_DEVICE Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); } \
  static WARPSAN_HOST_DEVICE Complex cuCadd##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x + b.x, a.y + b.y);                                                \
  }                                                                                             \
  static WARPSAN_HOST_DEVICE Complex cuCsub##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x - b.x, a.y - b.y);                                                \
  }                                                                                             \
  static WARPSAN_HOST_DEVICE Complex cuCmul##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                        \
  }                                                                                             \
  static WARPSAN_HOST_DEVICE Complex cuCfma##f(Complex a, Complex b, Complex c) {               \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);            \
  }                                                                                             \
  /* Scaled first, so that the divisor's square neither overflows nor underflows. */            \
  static WARPSAN_HOST_DEVICE Complex cuCdiv##f(Complex a, Complex b) {                          \
    const Real size = fabs##f(b.x) + fabs##f(b.y);                                              \
    const Complex unit = make_##Complex(b.x / size, -b.y / size);                               \
    const Complex product = cuCmul##f(make_##Complex(a.x / size, a.y / size), unit);            \
    const Real square = unit.x * unit.x + unit.y * unit.y;                                      \
    return make_##Complex(product.x / square, product.y / square);                              \
  }
WARPSAN_COMPLEX(float, cuFloatComplex, f)
WARPSAN_COMPLEX(double, cuDoubleComplex, )
#undef WARPSAN_COMPLEX

static WARPSAN_HOST_DEVICE cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
static WARPSAN_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}
static WARPSAN_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
