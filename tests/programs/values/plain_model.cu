// The tracking of undefined bits against a plain model, which tries every value of the unwritten bits.
//
// A few random bits of two operands are unwritten. One bit of a result travels by a random route, and then decides
// a branch. There must be a finding if some choice of the unwritten bits changes that bit. After one operation
// that is tracked exactly, there must be none otherwise.
// expect: clean
// seeds: 1
#include <random>

#include "verdicts.h"

constexpr unsigned exact_operations = 20, operations = 27, routes = 6, cases = 3000;

__host__ __device__ unsigned apply(unsigned operation, unsigned a, unsigned b, unsigned known) {
  const unsigned shift = known % 32;
  switch (operation) {
    case 0: return a & b;
    case 1: return a | b;
    case 2: return a ^ b;
    case 3: return ~a;
    case 4: return a + b;
    case 5: return a - b;
    case 6: return a << shift;
    case 7: return a >> shift;
    case 8: return int(a) >> shift;
    case 9: return short(a);
    case 10: return (unsigned char)a;
    case 11: return -unsigned(a == b);
    case 12: return -unsigned(a < b);
    case 13: return -unsigned(int(a) >= int(b));
    case 14: return known & 1 ? a : b;
    case 15: return a % 64 | b / 256 * 256;
    case 16: return __builtin_bswap32(a);
    case 17: return ((unsigned long long)a << 32 | b) >> shift;
    case 18: return (a & known) | (b & ~known);
    case 19: return a * 8;
    case 20: return a * b;
    case 21: return a / (b | 1);
    case 22: return a << b % 32;
    case 23: return a < b ? a : b;
    case 24: return __builtin_popcount(a);
    case 25: return float(a) * 0.25f;
    default: return a & 1 ? b : known;
  }
}

struct Case {
  unsigned values[2], unwritten[2], first, second, known, bit, route;

  // Without a second operation, `second` is `operations`.
  __host__ __device__ unsigned result(unsigned a, unsigned b) const {
    const unsigned once = apply(first, a, b, known);
    return second < operations ? apply(second, once, a, known >> 5) : once;
  }
};

struct Pair {
  unsigned other, value;
};

__device__ __noinline__ Pair through_call(unsigned value, Pair copied, unsigned* pointed) {
  return {value ^ copied.value, *pointed};
}

__global__ void decide(const unsigned* result, unsigned bit, int* taken) {
  if (*result >> bit & 1) *taken = 1;
}

template <bool has_call>
__global__ void compute(Case c, const unsigned* garbage, unsigned* result) {
  __shared__ unsigned tile[32];
  const auto operand = [&](int n) { return (c.values[n] & ~c.unwritten[n]) | (garbage[n] & c.unwritten[n]); };
  unsigned value = threadIdx.x == 0 ? c.result(operand(0), operand(1)) : 0;
  unsigned local[4] = {};
  tile[threadIdx.x] = value;
  __syncthreads();
  const unsigned shuffled = __shfl_sync(~0u, value, 0);
  local[c.known % 4] = c.route == 1 ? tile[0] : shuffled;
  if (c.route == 1 || c.route == 2) value = local[c.known % 4];
  if (has_call && c.route == 4) value = through_call(value, {}, local).other;
  if (has_call && c.route == 5) value = through_call(0, {}, local + c.known % 4).value;
  if (threadIdx.x != (c.route == 1 || c.route == 2 || c.route == 5 ? 7 : 0)) return;
  if (c.route == 3)
    atomicExch(result, value);
  else
    *result = value;
}

bool can_change(const Case& c) {
  const auto bit_with = [&](unsigned a, unsigned b) {
    return c.result((c.values[0] & ~c.unwritten[0]) | a, (c.values[1] & ~c.unwritten[1]) | b) >> c.bit & 1;
  };
  for (unsigned a = c.unwritten[0];; a = (a - 1) & c.unwritten[0]) {
    for (unsigned b = c.unwritten[1];; b = (b - 1) & c.unwritten[1]) {
      if (bit_with(a, b) != bit_with(0, 0)) return true;
      if (b == 0) break;
    }
    if (a == 0) return false;
  }
}

int main() {
  std::mt19937 random(1);
  unsigned *garbage = fresh<unsigned>(2), *result = fresh<unsigned>(1), *copy = fresh<unsigned>(1);
  int* taken = fresh<int>(1);
  unsigned changing = 0, steady = 0;
  for (unsigned n = 0; n < cases; ++n) {
    const auto below = [&](unsigned end) { return unsigned(random() % end); };
    const unsigned value = random(), near = below(32);
    const auto few_bits = [&] { return (below(16) & below(16)) << near | below(2) << below(32); };
    const Case c{{value, below(2) ? unsigned(random()) : value ^ few_bits()},
                 {few_bits(), few_bits()},
                 below(operations),
                 below(3) ? operations : below(operations),
                 unsigned(random()),
                 (near + below(6)) % 32,
                 below(routes)};
    const bool is_found = !undefined_uses([&] {
                             (c.route < 4 ? compute<false> : compute<true>)<<<1, 32>>>(c, garbage, result);
                             cudaMemcpy(copy, result, sizeof(unsigned), cudaMemcpyDeviceToDevice);
                             decide<<<1, 1>>>(copy, c.bit, taken);
                           }).empty();
    const bool changes = can_change(c), is_exact = c.first < exact_operations && c.second == operations;
    changing += changes;
    steady += !changes && is_exact;
    if (changes != is_found && (changes || is_exact))
      printf("case %u, operations %u and %u, route %u: %s\n", n, c.first, c.second, c.route,
             changes ? "missed" : "false alarm");
  }
  EXPECT(changing > cases / 10 && steady > cases / 10);
  return finish();
}
