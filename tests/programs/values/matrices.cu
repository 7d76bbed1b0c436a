// An unwritten row of A spoils that row of a tensor core's product and no other. A library's product is
// undefined as a whole.
// expect: clean
// flags: -arch=sm_80 -lcublas
// seeds: 1
#include <cublas_v2.h>
#include <mma.h>

#include "verdicts.h"

using namespace nvcuda;

__global__ void by_wmma(const half* a, const half* b, float* c, bool clears) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  if (clears) wmma::fill_fragment(sums, 0.0f);
  wmma::load_matrix_sync(left, a, 16);
  wmma::load_matrix_sync(right, b, 16);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major);
}

// A is 16 by 16, B's 8 columns have 16 elements each, and C is 16 by 8.
__global__ void by_ptx(const half* a, const half* b, float* c) {
  const unsigned row = threadIdx.x / 4, quad = threadIdx.x % 4;
  const auto* left = reinterpret_cast<const unsigned*>(a) + 8 * row + quad;
  const auto* right = reinterpret_cast<const unsigned*>(b) + 8 * row + quad;
  float sums[4] = {};
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left[0]), "r"(left[64]), "r"(left[4]), "r"(left[68]), "r"(right[0]), "r"(right[4]));
  for (int n = 0; n < 4; ++n) c[(row + n / 2 * 8) * 8 + 2 * quad + n % 2] = sums[n];
}

int main() {
  half* whole = fresh<half>(256, 256);
  float* c = fresh<float>(256);
  EXPECT_NO_USE(by_wmma<<<1, 32>>>(fresh<half>(256, 11 * 16), whole, c, true); fetch(c, 11 * 16));
  EXPECT_USE("512-byte device allocation", fetch(c, 11 * 16 + 1));
  EXPECT_USE("`sums`", by_wmma<<<1, 32>>>(whole, whole, c, false); fetch(c, 1));

  EXPECT_NO_USE(by_ptx<<<1, 32>>>(fresh<half>(256, 11 * 16), whole, c); fetch(c, 11 * 8));
  EXPECT_USE("512-byte device allocation", fetch(c, 11 * 8 + 1));
  EXPECT_NO_USE(by_ptx<<<1, 32>>>(whole, fresh<half>(128, 5 * 16), c); fetch(c, 5); fetch(c + 15 * 8, 5));
  EXPECT_USE("256-byte device allocation", fetch(c + 5, 1));

  cublasHandle_t handle;
  cublasCreate(&handle);
  const float one = 1;
  float sum = 0;
  EXPECT_NO_USE(cudaMemset(c, 0, 16); cublasSaxpy(handle, 4, &one, fresh<float>(4, 3), 1, c, 1));
  EXPECT_USE("cublasSaxpy", cublasSasum(handle, 4, c, 1, &sum));
  cublasDestroy(handle);
  return finish();
}
