// The integer and bit functions of libdevice.
#include <bit>
#include <cstdint>

#include <warpsan/bits.h>

using warpsan::greater;
using warpsan::lesser;

namespace {

std::int64_t signed_24_bits(int value) { return static_cast<int>(static_cast<unsigned>(value) << 8) >> 8; }

template <class Integer>
unsigned distance(Integer a, Integer b) {
  return static_cast<unsigned>(greater(a, b)) - static_cast<unsigned>(lesser(a, b));
}

}  // namespace

extern "C" {

// The most negative number is its own absolute value.
int __nv_abs(int a) { return static_cast<int>(distance(a, 0)); }
long long __nv_llabs(long long a) {
  const auto bits = static_cast<unsigned long long>(a);
  return static_cast<long long>(a < 0 ? 0 - bits : bits);
}

int __nv_min(int a, int b) { return lesser(a, b); }
int __nv_max(int a, int b) { return greater(a, b); }
unsigned __nv_umin(unsigned a, unsigned b) { return lesser(a, b); }
unsigned __nv_umax(unsigned a, unsigned b) { return greater(a, b); }
long long __nv_llmin(long long a, long long b) { return lesser(a, b); }
long long __nv_llmax(long long a, long long b) { return greater(a, b); }
unsigned long long __nv_ullmin(unsigned long long a, unsigned long long b) { return lesser(a, b); }
unsigned long long __nv_ullmax(unsigned long long a, unsigned long long b) { return greater(a, b); }

unsigned __nv_brev(unsigned a) { return __builtin_bitreverse32(a); }
unsigned long long __nv_brevll(unsigned long long a) { return __builtin_bitreverse64(a); }
int __nv_clz(unsigned a) { return std::countl_zero(a); }
int __nv_clzll(unsigned long long a) { return std::countl_zero(a); }
int __nv_ffs(int a) { return __builtin_ffs(a); }
int __nv_ffsll(long long a) { return __builtin_ffsll(a); }
int __nv_popc(unsigned a) { return std::popcount(a); }
int __nv_popcll(unsigned long long a) { return std::popcount(a); }

unsigned __nv_byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (unsigned index = 0; index < 4; ++index) {
    const unsigned selector = selectors >> 4 * index & 7;
    result |= static_cast<unsigned>(bytes >> 8 * selector & 0xff) << 8 * index;
  }
  return result;
}

int __nv_hadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b) >> 1); }
int __nv_rhadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b + 1) >> 1); }
unsigned __nv_uhadd(unsigned a, unsigned b) { return static_cast<unsigned>((std::uint64_t{a} + b) >> 1); }
unsigned __nv_urhadd(unsigned a, unsigned b) {
  return static_cast<unsigned>((std::uint64_t{a} + b + 1) >> 1);
}

int __nv_mul24(int a, int b) { return static_cast<int>(signed_24_bits(a) * signed_24_bits(b)); }
unsigned __nv_umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __nv_mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
unsigned __nv_umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(std::uint64_t{a} * b >> 32); }
long long __nv_mul64hi(long long a, long long b) { return static_cast<long long>(__int128_t{a} * b >> 64); }
unsigned long long __nv_umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(__uint128_t{a} * b >> 64);
}

unsigned __nv_sad(int a, int b, unsigned sum) { return distance(a, b) + sum; }
unsigned __nv_usad(unsigned a, unsigned b, unsigned sum) { return distance(a, b) + sum; }
}
