// Warp matrix multiplication agrees with a plain loop, for each shape, element type and layout.
// expect: clean
#include <mma.h>

#include "../expect.h"

using namespace nvcuda;

__device__ int left(int row, int at) { return (row * 3 + at * 5) % 7 - 3; }
__device__ int right(int at, int column) { return (at * 2 + column * 7) % 11 - 5; }

// A is stored by rows and B by columns. The result is 2 * (A * B + 1), stored by columns.
template <int Rows, int Columns, int Depth, class Element, class Sum, class Stored = Element>
__global__ void multiply() {
  __shared__ __align__(32) Stored a[Rows * Depth];
  __shared__ __align__(32) Stored b[Columns * Depth];
  __shared__ __align__(32) Sum product[Columns * Rows];
  for (int i = threadIdx.x; i < Rows * Depth; i += 32) a[i] = left(i / Depth, i % Depth);
  for (int i = threadIdx.x; i < Columns * Depth; i += 32) b[i] = right(i % Depth, i / Depth);
  __syncwarp();

  wmma::fragment<wmma::matrix_a, Rows, Columns, Depth, Element, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, Rows, Columns, Depth, Element, wmma::col_major> b_part;
  wmma::fragment<wmma::accumulator, Rows, Columns, Depth, Sum> sums;
  wmma::fill_fragment(sums, 1);
  wmma::load_matrix_sync(a_part, a, Depth);
  wmma::load_matrix_sync(b_part, b, Depth);
  wmma::mma_sync(sums, a_part, b_part, sums);
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] += sums.x[i];
  wmma::store_matrix_sync(product, sums, Rows, wmma::mem_col_major);
  __syncwarp();

  for (int i = threadIdx.x; i < Columns * Rows; i += 32) {
    int expected = 1;
    for (int at = 0; at < Depth; ++at) expected += left(i % Rows, at) * right(at, i / Rows);
    EXPECT(int(product[i]) == 2 * expected);
  }
}

int main() {
  multiply<16, 16, 16, half, float><<<1, 32>>>();
  multiply<32, 8, 16, half, half><<<1, 32>>>();
  multiply<8, 32, 16, nv_bfloat16, float><<<1, 32>>>();
  multiply<16, 16, 16, signed char, int><<<1, 32>>>();
  multiply<32, 8, 16, signed char, int><<<1, 32>>>();
  multiply<8, 32, 16, signed char, int><<<1, 32>>>();
  multiply<8, 32, 16, half, half><<<1, 32>>>();
  multiply<16, 16, 8, wmma::precision::tf32, float, float><<<1, 32>>>();
  multiply<8, 8, 4, double, double><<<1, 32>>>();
  return finish();
}
