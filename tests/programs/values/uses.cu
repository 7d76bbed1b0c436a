// Each kind of use is found, with its origin, and each kind of origin. Their harmless neighbours are not.
// expect: clean
// seeds: 1
#include "verdicts.h"

__global__ void as_index(const int* index, int* table) { table[*index & 3] = 1; }
__global__ void as_loop_end(const int* count, int* out) {
  for (int i = 0; i < (*count & 3); ++i) out[i] = i;
}
__global__ void as_text(const int* value) { printf("%.0d", *value & 0x10); }
__global__ void as_lane(const int* lane, int* out) { *out = __shfl_sync(1, 1, *lane & 32) & 0; }

__global__ void doubled(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void largest(const float* in, float* out) {
  const float own = in[threadIdx.x], limit = 2;
  out[threadIdx.x] = own > limit && own < 9 ? own : limit;
}

__global__ void scalar_local(int* out, bool sets) {
  int total;
  if (sets) total = 0;
  *out = total + 1;
}

__global__ void array_local(int* out, int set, int read) {
  int cells[8];
  for (int i = 0; i < set; ++i) cells[i] = i;
  *out = cells[read];
}

__global__ void short_loop(int* out, int read) {
  int cells[8];
  for (int i = 0; i < 7; ++i) cells[i] = i;
  *out = cells[read];
}

__device__ __noinline__ void set_if(int* place, bool sets) {
  if (sets) *place = 1;
}
__global__ void set_by_callee(int* out, bool sets) {
  int answer;
  set_if(&answer, sets);
  *out = answer;
}

struct Wide {
  int cells[12];
};
__device__ __noinline__ int cell_of(Wide wide, int n) { return wide.cells[n]; }
__global__ void by_value(int* out, int n) {
  Wide wide;
  wide.cells[0] = 1;
  *out = cell_of(wide, n);
}

__global__ void votes(const int* in, unsigned mask, unsigned* out) {
  const unsigned ballot = __ballot_sync(~0u, in[threadIdx.x] > 0);
  const int any = __any_sync(~0u, in[threadIdx.x] > 0);
  if (threadIdx.x == 0) *out = (ballot & mask) + any;
}

__global__ void on_heap(int* out, bool sets) {
  int* cell = static_cast<int*>(malloc(sizeof(int)));
  if (sets) *cell = 1;
  *out = *cell;
  free(cell);
}

int main() {
  int* out = fresh<int>(32);
  EXPECT_USE("is part of an address", as_index<<<1, 1>>>(fresh<int>(1), out));
  EXPECT_USE("decides a branch", as_loop_end<<<1, 1>>>(fresh<int>(1), out));
  EXPECT_USE("is printed", as_text<<<1, 1>>>(fresh<int>(1)));
  EXPECT_USE("is used", as_lane<<<1, 1>>>(fresh<int>(1), out));

  // Garbage beyond the part that is fetched does no harm, and neither does garbage that is overwritten.
  EXPECT_NO_USE(doubled<<<1, 32>>>(fresh<int>(32, 20), out); fetch(out, 20));
  EXPECT_USE("`in` (byte 80 of", fetch(out, 21));
  EXPECT_NO_USE(doubled<<<1, 32>>>(fresh<int>(32), out); doubled<<<1, 32>>>(fresh<int>(32, 32), out); fetch(out, 32));
  EXPECT_NO_USE(doubled<<<1, 32>>>(fresh<int>(32), out); cudaMemset(out + 1, 0, 8); fetch(out + 1, 2));
  float* floats = fresh<float>(32);
  EXPECT_NO_USE(largest<<<1, 32>>>(fresh<float>(32, 20), floats); fetch(floats, 20));
  EXPECT_USE("cudaMemcpy gives the host", fetch(floats, 32));

  int* managed = nullptr;
  cudaMallocManaged(&managed, 32 * sizeof(int));
  volatile int seen = 0;
  EXPECT_NO_USE(doubled<<<1, 32>>>(fresh<int>(32, 20), managed); cudaDeviceSynchronize(); seen = managed[19]);
  EXPECT_USE("the host reads", seen = managed[20]);

  EXPECT_NO_USE(scalar_local<<<1, 1>>>(out, true); fetch(out, 1));
  EXPECT_USE("local variable `total`", scalar_local<<<1, 1>>>(out, false); fetch(out, 1));
  EXPECT_NO_USE(array_local<<<1, 1>>>(out, 4, 3); fetch(out, 1));
  EXPECT_USE("local variable `cells`", array_local<<<1, 1>>>(out, 4, 4); fetch(out, 1));
  EXPECT_NO_USE(short_loop<<<1, 1>>>(out, 6); fetch(out, 1));
  EXPECT_USE("local variable `cells`", short_loop<<<1, 1>>>(out, 7); fetch(out, 1));
  EXPECT_NO_USE(set_by_callee<<<1, 1>>>(out, true); fetch(out, 1));
  EXPECT_USE("local variable `answer`", set_by_callee<<<1, 1>>>(out, false); fetch(out, 1));
  EXPECT_NO_USE(by_value<<<1, 1>>>(out, 0); fetch(out, 1));
  EXPECT_USE("local variable `wide`", by_value<<<1, 1>>>(out, 11); fetch(out, 1));
  EXPECT_NO_USE(on_heap<<<1, 1>>>(out, true); fetch(out, 1));
  EXPECT_USE("device heap", on_heap<<<1, 1>>>(out, false); fetch(out, 1));

  unsigned* word = fresh<unsigned>(1);
  EXPECT_NO_USE(votes<<<1, 32>>>(fresh<int>(32, 20), 0xfffff, word); fetch(word, 1));
  EXPECT_USE("`in`", votes<<<1, 32>>>(fresh<int>(32, 20), 0x1fffff, word); fetch(word, 1));
  return finish();
}
