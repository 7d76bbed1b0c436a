// The Hopper GEMM against the CPU: with boxes that hang over every edge, and with more steps than stages.
// expect: clean
// flags: -gencode=arch=compute_90a,code=sm_90a --strict
#include <cstdio>

#include "product.cuh"

int main() {
  using kernels::hopper::Steps;
  const bool is_right = multiplies_right<Steps>(1, 8, 8) && multiplies_right<Steps>(140, 136, 456);
  std::puts(is_right ? "ok" : "wrong");
  return is_right ? 0 : 1;
}
