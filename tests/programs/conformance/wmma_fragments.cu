// How many elements each wmma fragment has, and which element of its matrix each is, in two lanes.
// expect: clean
// flags: -arch=sm_90
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;

// Each element of the matrix holds its place, row by row, up to 127. `high` picks the next bits instead.
template <class Fragment, class Stored, class Load>
__device__ void show(const char* name, int rows, int columns, bool by_rows, Load load) {
  __shared__ __align__(32) Stored matrix[32 * 32];
  int places[32] = {};
  Fragment part;
  for (int high = 0; high < 2; ++high) {
    for (int n = threadIdx.x; n < rows * columns; n += 32)
      matrix[by_rows ? n / columns * 32 + n % columns : n % columns * 32 + n / columns] = high ? n / 128 : n % 128;
    __syncwarp();
    load(part, matrix);
    for (int n = 0; n < part.num_elements; ++n) places[n] += static_cast<int>(part.x[n]) * (high ? 128 : 1);
    __syncwarp();
  }
  for (const int lane : {0, 13}) {
    if (threadIdx.x == lane) {
      printf("%s %dx%d by %s, lane %d:", name, rows, columns, by_rows ? "rows" : "columns", lane);
      for (int n = 0; n < part.num_elements; ++n) printf(" %d,%d", places[n] / columns, places[n] % columns);
      printf("\n");
    }
    __syncwarp();
  }
}

template <int M, int N, int K, class Element, class Sum, class Stored = Element>
__global__ void shape() {
  const auto operand = [](auto& part, const Stored* from) { load_matrix_sync(part, from, 32); };
  const auto sums = [](auto& part, const Sum* from) { load_matrix_sync(part, from, 32, mem_row_major); };
  show<fragment<matrix_a, M, N, K, Element, row_major>, Stored>("A", M, K, true, operand);
  show<fragment<matrix_a, M, N, K, Element, col_major>, Stored>("A", M, K, false, operand);
  show<fragment<matrix_b, M, N, K, Element, row_major>, Stored>("B", K, N, true, operand);
  show<fragment<matrix_b, M, N, K, Element, col_major>, Stored>("B", K, N, false, operand);
  show<fragment<accumulator, M, N, K, Sum>, Sum>("C", M, N, true, sums);
}

void run(const char* type, void (*kernel)()) {
  puts(type);
  kernel<<<1, 32>>>();
  cudaDeviceSynchronize();
}

int main() {
  run("half", shape<16, 16, 16, half, float>);
  run("half", shape<32, 8, 16, half, float>);
  run("half", shape<8, 32, 16, half, half>);
  run("bfloat16", shape<16, 16, 16, nv_bfloat16, float>);
  run("bfloat16", shape<32, 8, 16, nv_bfloat16, float>);
  run("bfloat16", shape<8, 32, 16, nv_bfloat16, float>);
  run("tf32", shape<16, 16, 8, precision::tf32, float, float>);
  run("signed char", shape<16, 16, 16, signed char, int>);
  run("signed char", shape<32, 8, 16, signed char, int>);
  run("unsigned char", shape<8, 32, 16, unsigned char, int>);
}
