// ldmatrix, stmatrix, movmatrix and mma give the products that plain loops give.
// expect: clean
// flags: -arch=sm_90
#include "check.h"

__device__ int a_at(int row, int k) { return (row * 3 + k * k) % 7 - 3; }
__device__ int b_at(int k, int column) { return (k * 5 + column * column) % 11 - 4; }

// Element `i` of this lane's share of C, and of A * B + C.
__device__ int row_of(int i) { return threadIdx.x / 4 + i / 2 * 8; }
__device__ int column_of(int i) { return threadIdx.x % 4 * 2 + i % 2; }
__device__ int c_at(int i) { return row_of(i) - column_of(i); }
__device__ int expected(int i, int depth) {
  int sum = c_at(i);
  for (int k = 0; k < depth; ++k) sum += a_at(row_of(i), k) * b_at(k, column_of(i));
  return sum;
}

__device__ unsigned short half_of(int number) { return H_OF_R("cvt.rn.f16.s32 %0, %1;", number); }
__device__ u32 halves_of(int low, int high) { return half_of(low) | half_of(high) << 16; }

__global__ void halves() {
  __shared__ __align__(16) unsigned short a[16][16], b[16][8], d[16][8];
  const int lane = threadIdx.x;
  for (int i = lane; i < 256; i += 32) a[i / 16][i % 16] = half_of(a_at(i / 16, i % 16));
  for (int i = lane; i < 128; i += 32) b[i / 8][i % 8] = half_of(b_at(i / 8, i % 8));
  __syncwarp();
  u32 x[4], y[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(shared_address(&a[lane % 16][lane / 16 * 8])) : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
               : "=r"(y[0]), "=r"(y[1]) : "l"(b[lane % 16]) : "memory");
  CHECK(R("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;", y[0]),
        halves_of(b_at(row_of(0), column_of(0)), b_at(row_of(0), column_of(1))));

  float sums[4] = {(float)c_at(0), (float)c_at(1), (float)c_at(2), (float)c_at(3)};
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
  for (int i = 0; i < 4; ++i) CHECK((int)sums[i], expected(i, 16));

  u32 top = halves_of(c_at(0), c_at(1)), bottom = halves_of(c_at(2), c_at(3));
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
      : "+r"(top), "+r"(bottom) : "r"(x[0]), "r"(x[1]), "r"(y[0]));
  asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};"
               ::"r"(shared_address(d[lane % 16])), "r"(top), "r"(bottom) : "memory");
  __syncwarp();
  for (int i = 0; i < 4; ++i) CHECK(d[row_of(i)][column_of(i)], half_of(expected(i, 8)));
}

__global__ void other_types() {
  const int quad = threadIdx.x / 4, place = threadIdx.x % 4;
  u32 x[2] = {}, y = 0;
  for (int i = 0; i < 4; ++i) {
    for (int tile = 0; tile < 2; ++tile) x[tile] |= (a_at(quad + 8 * tile, place * 4 + i) & 0xffu) << 8 * i;
    y |= (b_at(place * 4 + i, quad) & 0xffu) << 8 * i;
  }
  int sums[4] = {c_at(0), c_at(1), c_at(2), c_at(3)};
  asm volatile("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "r"(x[0]), "r"(x[1]), "r"(y));
  for (int i = 0; i < 4; ++i) CHECK(sums[i], expected(i, 16));

  float singles[4] = {(float)c_at(0), (float)c_at(1), (float)c_at(2), (float)c_at(3)};
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+f"(singles[0]), "+f"(singles[1]), "+f"(singles[2]), "+f"(singles[3])
      : "r"(__float_as_uint(a_at(quad, place))), "r"(__float_as_uint(a_at(quad + 8, place))),
        "r"(__float_as_uint(b_at(place, quad))));
  for (int i = 0; i < 4; ++i) CHECK((int)singles[i], expected(i, 4));

  double doubles[2] = {(double)c_at(0), (double)c_at(1)};
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(doubles[0]), "+d"(doubles[1]) : "d"((double)a_at(quad, place)), "d"((double)b_at(place, quad)));
  for (int i = 0; i < 2; ++i) CHECK((int)doubles[i], expected(i, 4));
}

int main() {
  halves<<<1, 32>>>();
  other_types<<<1, 32>>>();
  return report();
}
