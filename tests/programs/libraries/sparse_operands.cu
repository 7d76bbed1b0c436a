// A product adds to a vector that nothing wrote, and then meets a column index that counts from one. Elements of x
// that no entry needs may stay unwritten.
// expect: uninitialized-load out-of-bounds
// says: in cusparseSpMV, A has the column index 3 at position 1, but its columns are 0 to 2
// flags: -lcusparse --checks uninitialized-load,no-uninitialized-read
// seeds: 1
#include <cusparse.h>

#include "../expect.h"

__managed__ int offsets[] = {0, 1, 2}, columns[] = {0, 1};
__managed__ float values[] = {2, 3};

int main() {
  const float one = 1;
  float *x, *y;
  void* buffer;
  size_t bytes;
  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t xs, ys;
  cudaMalloc(&x, 3 * sizeof(float));
  cudaMalloc(&y, 2 * sizeof(float));
  cudaMemset(x, 0, 2 * sizeof(float));
#ifdef FIXED
  cudaMemset(y, 0, 2 * sizeof(float));
#endif
  cusparseCreate(&handle);
  cusparseCreateCsr(&a, 2, 3, 2, offsets, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&xs, 3, x, CUDA_R_32F);
  cusparseCreateDnVec(&ys, 2, y, CUDA_R_32F);
  const auto op = CUSPARSE_OPERATION_NON_TRANSPOSE;
  const auto algorithm = CUSPARSE_SPMV_ALG_DEFAULT;
  cusparseSpMV_bufferSize(handle, op, &one, a, xs, &one, ys, CUDA_R_32F, algorithm, &bytes);
  cudaMalloc(&buffer, bytes);
  for (int round = 0; round < 2; ++round) {
    cusparseSpMV(handle, op, &one, a, xs, &one, ys, CUDA_R_32F, algorithm, buffer);  // <- here
    cudaDeviceSynchronize();
#ifndef FIXED
    columns[1] = 3;
#endif
  }
  return finish();
}
