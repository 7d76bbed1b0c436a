// wgmma: every type, swizzle and transposition, A in registers, negation and saturation. The inputs are small integers.
// expect: clean
// flags: -gencode=arch=compute_90a,code=sm_90a
#include <cstdint>
#include <cstdio>

enum Input { f16, bf16, tf32, e4m3, e5m2, bytes };
constexpr int kWords = 8192, kSums = 24;

__device__ unsigned word_of(Input input, unsigned index) {
  const unsigned codes[][4] = {{0, 0x3c00, 0xbc00, 0x4000}, {0, 0x3f80, 0xbf80, 0x4000}, {0, 0x3f801fff, 0xbf800000, 0x40000000}, {0, 0x38, 0xb8, 0x40}, {0, 0x3c, 0xbc, 0x40}};
  const unsigned random = (index * 2654435761U ^ index >> 3) * 2246822519U, bits = input == tf32 ? 32 : input <= bf16 ? 16 : 8;
  unsigned word = 0;
  for (unsigned at = 0; input != bytes && at < 32; at += bits) word |= codes[input][random >> (20 + at / 4) & 3] << at;
  return input == bytes ? random : word;
}

#define D12 "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11}"
#define D24 "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23}"
#define FOUR(n) "+r"(d[n]), "+r"(d[n + 1]), "+r"(d[n + 2]), "+r"(d[n + 3])
#define SHARED ", %24, %25, p"
#define REGISTERS ", {%26, %27, %28, %29}, %25, p"
#define PRODUCT(number, text)                                                                                        \
  if constexpr (kForm == number)                                                                                     \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %30, 0; wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n48" text "; }"  \
               "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"                                   \
               : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20)                                             \
               : "l"(a + base), "l"(b + base), "r"(own[0]), "r"(own[1]), "r"(own[2]), "r"(own[3]), "r"(accumulates) : "memory")

template <int kForm>
__global__ void run(Input input, std::uint64_t a, std::uint64_t b, unsigned initial, int accumulates, unsigned* sums) {
  __shared__ alignas(1024) unsigned words[kWords];
  for (int i = threadIdx.x; i < kWords; i += 128) words[i] = word_of(input, i);
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  const std::uint64_t base = __cvta_generic_to_shared(words) >> 4;
  unsigned own[4], d[kSums];
  for (int i = 0; i < 4; ++i) own[i] = word_of(input, threadIdx.x * 4 + i + 77);
  for (unsigned& sum : d) sum = initial;
  PRODUCT(0, "k16.f32.f16.f16 " D24 SHARED ", 1, 1, 0, 0");
  PRODUCT(1, "k16.f32.f16.f16 " D24 SHARED ", 1, -1, 1, 0");
  PRODUCT(2, "k16.f32.bf16.bf16 " D24 SHARED ", -1, -1, 0, 1");
  PRODUCT(3, "k16.f16.f16.f16 " D12 REGISTERS ", -1, 1, 1");
  PRODUCT(4, "k8.f32.tf32.tf32 " D24 SHARED ", 1, 1");
  PRODUCT(5, "k8.f32.tf32.tf32 " D24 REGISTERS ", 1, 1");
  PRODUCT(6, "k32.f32.e4m3.e4m3 " D24 REGISTERS ", 1, 1");
  PRODUCT(7, "k32.f16.e5m2.e5m2 " D12 SHARED ", 1, 1");
  PRODUCT(8, "k32.s32.s8.u8 " D24 SHARED);
  PRODUCT(9, "k32.s32.u8.s8.satfinite " D24 REGISTERS);
  PRODUCT(10, "k256.s32.b1.b1.and.popc " D24 SHARED);
  for (int i = 0; i < kSums; ++i) sums[threadIdx.x * kSums + i] = d[i];
}

template <int kForm>
void show(Input input, unsigned initial, unsigned* sums) {
  std::printf("form %d:", kForm);
  // The last two start inside the swizzle's pattern, and the last also says so.
  for (const std::uint64_t layout : {0, 1, 2, 3, 4, 5}) {
    const std::uint64_t mode = (layout < 4 ? layout : 1) << 62 | (layout == 5 ? 2ULL << 49 : 0), start = layout >= 4 ? 256 : 0;
    const auto describe = [&](std::uint64_t at, std::uint64_t leading, std::uint64_t stride) { return at >> 4 | leading << 12 | stride << 28 | mode; };
    run<kForm><<<1, 128>>>(input, describe(1024 + start + (kForm == 1 ? 0 : 32 * (layout == 1)), 3072, 2048), describe(8192 + start, 5120, 1024), initial, layout != 2, sums);
    const cudaError_t error = cudaDeviceSynchronize();
    unsigned hash = error;
    // A zero may have either sign.
    for (int i = 0; i < 128 * kSums; ++i) {
      const auto unsigned_zero = [](unsigned bits, unsigned sign) { return bits == sign ? 0 : bits; };
      const unsigned sum = kForm == 3 || kForm == 7 ? unsigned_zero(sums[i] >> 16, 0x8000) << 16 | unsigned_zero(sums[i] & 0xffff, 0x8000) : unsigned_zero(sums[i], 1U << 31);
      hash = hash * 16777619 + sum + (hash >> 9);
    }
    std::printf(" %08x", hash);
  }
  std::puts("");
}

int main() {
  constexpr unsigned one = 0x3f800000, two_ones = 0x3c003c00;
  unsigned* sums;
  cudaMallocManaged(&sums, 128 * kSums * sizeof(unsigned));
  show<0>(f16, one, sums), show<1>(f16, one, sums), show<2>(bf16, one, sums), show<3>(f16, two_ones, sums);
  show<4>(tf32, one, sums), show<5>(tf32, one, sums), show<6>(e4m3, one, sums), show<7>(e5m2, two_ones, sums);
  show<8>(bytes, 0x7fffff00, sums), show<9>(bytes, 0x7fffff00, sums), show<10>(bytes, 5, sums);
}
