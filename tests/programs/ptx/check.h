// Assertions for kernels, and shorthands that run one PTX instruction.
#pragma once

#include <cstdio>

using u32 = unsigned;
using u64 = unsigned long long;

__device__ int failures;

__device__ inline void check_equal(u64 actual, u64 expected, int line) {
  if (actual == expected) return;
  printf("line %d, thread %u: %#llx, not %#llx\n", line, threadIdx.x, actual, expected);
  atomicAdd(&failures, 1);
}
#define CHECK(actual, expected) check_equal(actual, expected, __LINE__)

inline int report() {
  int count = -1;
  cudaMemcpyFromSymbol(&count, failures, sizeof count);
  if (count == 0) puts("ok");
  return count != 0;
}

// The result is %0, and the operands are %1, %2 and %3. An operand that is left out is zero.
#define RUN(Result, out, Operand, in, text, ...)       \
  [](Operand a = 0, Operand b = 0, Operand c = 0) {    \
    Result d;                                          \
    asm volatile(text : out(d) : in(a), in(b), in(c)); \
    return d;                                          \
  }(__VA_ARGS__)
#define R(text, ...) RUN(u32, "=r", u32, "r", text, __VA_ARGS__)
#define L(text, ...) RUN(u64, "=l", u64, "l", text, __VA_ARGS__)
#define H(text, ...) RUN(unsigned short, "=h", unsigned short, "h", text, __VA_ARGS__)
#define H_OF_R(text, ...) RUN(unsigned short, "=h", u32, "r", text, __VA_ARGS__)
#define R_OF_H(text, ...) RUN(u32, "=r", unsigned short, "h", text, __VA_ARGS__)
#define R_OF_L(text, ...) RUN(u32, "=r", u64, "l", text, __VA_ARGS__)
#define L_OF_R(text, ...) RUN(u64, "=l", u32, "r", text, __VA_ARGS__)
// For an instruction that sets the predicate `p`.
#define P(text, ...) R("{ .reg .pred p; " text " selp.u32 %0, 1, 0, p; }", __VA_ARGS__)

__device__ inline u32 shared_address(const void* pointer) { return (u32)__cvta_generic_to_shared(pointer); }
