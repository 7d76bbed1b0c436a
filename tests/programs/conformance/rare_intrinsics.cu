// The DPX functions, rounding modes as arguments, 128-bit atomics, packed wmma operands and awbarrier.
// expect: clean
// flags: -arch=sm_90
#include <cuda_awbarrier.h>
#include <mma.h>

#include <cstdio>
#include <initializer_list>

using Hash = unsigned long long;

template <class... Values>
__device__ Hash mix(Values... values) {
  Hash hash = 0;
  for (const Hash value : {Hash(values)...}) hash = (hash ^ value ^ value >> 32) * 0x9e3779b97f4a7c15;
  return hash;
}

__device__ unsigned operand(unsigned index) {
  const unsigned halves[] = {0, 1, 0x7fff, 0x8000, 0xffff, 0x1234};
  return halves[index % 6] << 16 | halves[index / 6 % 6];
}

#define THREE(name) mix(name##_s32(a, b, c), name##_u32(a, b, c), name##_s16x2(a, b, c), name##_u16x2(a, b, c))
#define RELU(name, ...) mix(name##_s32_relu(__VA_ARGS__), name##_s16x2_relu(__VA_ARGS__))
#define FLAGGED(name)                                                                                    \
  [&] {                                                                                                  \
    bool p[6];                                                                                           \
    const Hash values = mix(name##_s32(a, b, p), name##_u32(a, b, p + 1), name##_s16x2(a, b, p + 2, p + 3), \
                            name##_u16x2(a, b, p + 4, p + 5));                                           \
    return mix(values, p[0], p[1], p[2], p[3], p[4], p[5]);                                              \
  }()
#define BITS __double_as_longlong
#define CASES(X)                                                                                        \
  X(THREE(__vimax3)) X(THREE(__vimin3)) X(THREE(__viaddmax)) X(THREE(__viaddmin))                       \
  X(RELU(__vimax, a, b)) X(RELU(__vimin, a, b)) X(RELU(__vimax3, a, b, c)) X(RELU(__vimin3, a, b, c))   \
  X(RELU(__viaddmax, a, b, c)) X(RELU(__viaddmin, a, b, c)) X(FLAGGED(__vibmax)) X(FLAGGED(__vibmin))   \
  X(mix(BITS(dadd(x, y, mode)), BITS(dsub(x, y, mode)), BITS(dmul(x, y, mode)), BITS(fma(x, y, x, mode)))) \
  X(mix(double2int(x, mode), double2uint(x, mode), double2ll(y, mode), double2ull(y)))                  \
  X(mix(BITS(ll2double(mix(a), mode)), BITS(ull2double(mix(b), mode)), BITS(uint2double(c))))
#define NAME(...) #__VA_ARGS__,
#define ADD(...) *sum++ += mix(i, __VA_ARGS__);
const char* const names[] = {CASES(NAME)};
constexpr int cases = sizeof names / sizeof *names;
__managed__ Hash totals[cases];

__global__ void hash_all() {
  Hash sums[cases] = {};
  for (unsigned i = threadIdx.x; i < 36 * 36 * 36; i += blockDim.x) {
    const unsigned a = operand(i), b = operand(i / 36), c = operand(i / 36 / 36);
    const double x = int(a) / 7.0, y = int(b) / 3.0;
    const auto mode = cudaRoundMode(i / 36 / 36 % 4);
    Hash* sum = sums;
    CASES(ADD)
  }
  for (int i = 0; i < cases; ++i) atomicAdd(&totals[i], sums[i]);
}

// A torn update would lose a step, or part the two words.
struct alignas(16) Pair {
  Hash count, thrice;
};
__managed__ Pair counter, ordered, swapped;
__managed__ Hash taken, torn;

__global__ void update_wide() {
  for (Pair seen{0, 0};;) {
    const Pair old = atomicCAS(&counter, seen, Pair{seen.count + 1, seen.thrice + 3});
    if (old.count == seen.count && old.thrice == seen.thrice) break;
    seen = old;
  }
  // Only one word matches, so neither may change.
  atomicCAS(&counter, Pair{1, 0}, Pair{7, 7});

  Pair seen, next;
  __nv_atomic_load(&ordered, &seen, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  do {
    next = {seen.count + 2, seen.thrice + 6};
  } while (!__nv_atomic_compare_exchange(&ordered, &seen, &next, false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE,
                                         __NV_THREAD_SCOPE_DEVICE));
}

__global__ void exchange_wide() {
  const Pair old = atomicExch(&swapped, Pair{threadIdx.x, 3ULL * threadIdx.x});
  atomicAdd(&taken, old.count);
  if (old.thrice != 3 * old.count) atomicAdd(&torn, 1ULL);
}

namespace wmma = nvcuda::wmma;
namespace packed = wmma::experimental;
__managed__ __align__(32) unsigned words[128];
__managed__ __align__(32) int product[64];

template <class Element, int Depth, class Multiply>
__device__ void multiply_packed(Multiply multiply) {
  wmma::fragment<wmma::matrix_a, 8, 8, Depth, Element, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 8, 8, Depth, Element, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 8, 8, Depth, int> c;
  wmma::load_matrix_sync(c, product, 8, wmma::mem_col_major);
  wmma::load_matrix_sync(a, words, 2 * Depth);
  wmma::load_matrix_sync(b, words + 64, Depth);
  multiply(c, a, b);
  wmma::fill_fragment(a, Depth == 32 ? 11 : 1);
  multiply(c, a, b);
  __syncwarp();
  wmma::store_matrix_sync(product, c, 8, wmma::mem_row_major);
  __syncwarp();
}

__global__ void multiply_all() {
  const auto nibbles = [](auto& c, auto& a, auto& b) { wmma::mma_sync(c, a, b, c); };
  multiply_packed<packed::precision::u4, 32>(nibbles);
  multiply_packed<packed::precision::s4, 32>(nibbles);
  multiply_packed<packed::precision::b1, 128>([](auto& c, auto& a, auto& b) {
    wmma::bmma_sync(c, a, b, c);
    wmma::bmma_sync(c, a, b, c, packed::bmmaBitOpAND);
  });
}

__global__ void pass_on() {
  __shared__ nvcuda::experimental::awbarrier barrier;
  __shared__ int slots[64];
  if (threadIdx.x == 0) init(&barrier, 64);
  const int odd = syncthreads_count(threadIdx.x % 2);
  slots[threadIdx.x] = threadIdx.x;
  barrier.arrive_and_wait();
  product[threadIdx.x] = slots[63 - threadIdx.x] + odd;
}

int main() {
  hash_all<<<1, 256>>>();
  update_wide<<<2, 48>>>();
  exchange_wide<<<2, 48>>>();
  cudaDeviceSynchronize();
  for (int i = 0; i < cases; ++i) printf("%016llx %s\n", totals[i], names[i]);
  printf("%llu %llu, %llu %llu, %llu %llu\n", counter.count, counter.thrice, ordered.count, ordered.thrice,
         taken + swapped.count, torn);

  for (unsigned i = 0; i < 128; ++i) words[i] = (i + 1) * 2654435761U;
  multiply_all<<<1, 32>>>();
  cudaDeviceSynchronize();
  for (int i = 0; i < 64; ++i) printf("%d%c", product[i], i % 8 == 7 ? '\n' : ' ');
  pass_on<<<1, 64>>>();
  cudaDeviceSynchronize();
  printf("%d %d\n", product[0], product[63]);
}
