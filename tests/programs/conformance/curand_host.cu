// The sequences of cuRAND's host generators and of Sobol's states, and the statuses of misuse.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90 -lcurand
// seeds: 1
#include <curand_kernel.h>

#include <cstdint>

#include "library_data.h"

constexpr size_t kMost = 270006;
void* out;

void digest(const char* label, size_t bytes) {
  uint64_t hash = 0;
  for (const unsigned word : download<unsigned>(out, bytes / 4)) hash = (hash + word) * 0x100000001b3;
  printf(" %s %llx\n", label, (unsigned long long)hash);
}

template <class T>
void ends(const char* label, size_t count) {
  show<T>(label, (T*)out + count - 4, 4);
}

// Each request is longer than the generator has lanes, and goes on where the one before has stopped.
void draw(curandGenerator_t g, size_t count, bool is_wide = false) {
  MUST(is_wide ? curandGenerateLongLong(g, (unsigned long long*)out, count) : curandGenerate(g, (unsigned*)out, count));
  digest("bits", count * (is_wide ? 8 : 4));
  MUST(curandGenerateNormal(g, (float*)out, count, 1, 2));
  ends<float>(" normal", count);
  MUST(curandGenerateUniformDouble(g, (double*)out, count));
  digest("doubles", count * 8);
  MUST(curandGenerateLogNormalDouble(g, (double*)out, 6, 0.5, 1));
  ends<double>(" log-normal", 6);
  MUST(curandGenerateUniform(g, (float*)out, count));
  digest("floats", count * 4);
}

__global__ void sobol(unsigned* narrow, unsigned long long* wide, float* values) {
  curandStateSobol32 a;
  curandStateScrambledSobol64 b;
  curand_init(narrow, 5, &a);
  curand_init(wide, 0x123456789abcdef0, 77, &b);
  values[0] = curand(&a) >> 20;
  skipahead(1000U, &a);
  values[1] = 100 * curand_uniform(&a);
  values[2] = curand_normal(&a);
  values[3] = curand(&b) >> 50;
  values[4] = 100 * curand_uniform_double(&b);
  values[5] = curand_log_normal_double(&b, 1, 2);
}

int main() {
  cudaMalloc(&out, kMost * 8);
  curandGenerator_t g;
  const struct { curandRngType_t type; size_t count; } pseudo[] = {
      {CURAND_RNG_PSEUDO_DEFAULT, 9006}, {CURAND_RNG_PSEUDO_MRG32K3A, 90006}, {CURAND_RNG_PSEUDO_PHILOX4_32_10, kMost}};
  for (const auto& each : pseudo) {
    printf("generator %d\n", each.type);
    MUST(curandCreateGenerator(&g, each.type));
    draw(g, each.count);
    MUST(curandSetPseudoRandomGeneratorSeed(g, 1ULL << 40 | 7));
    draw(g, 6);
    MUST(curandSetPseudoRandomGeneratorSeed(g, 1ULL << 40 | 7));
    draw(g, 6);
    MUST(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_LEGACY));
    MUST(curandSetGeneratorOffset(g, (1ULL << 31) + 3));
    draw(g, 9006);
    STATUS(curandGenerateNormal(g, (float*)out, 3, 0, 1));
    MUST(curandDestroyGenerator(g));
  }
  for (const curandRngType_t type : {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL64}) {
    printf("generator %d\n", type);
    MUST(curandCreateGenerator(&g, type));
    MUST(curandSetQuasiRandomGeneratorDimensions(g, 3));
    draw(g, 9006, type == CURAND_RNG_QUASI_SOBOL64);
    MUST(curandSetGeneratorOffset(g, 12345));
    MUST(curandSetQuasiRandomGeneratorDimensions(g, 3667));
    MUST(curandGenerateUniform(g, (float*)out, 3667 * 2));
    digest("many dimensions", 3667 * 8);
  }
  STATUS(curandGenerateUniform(g, (float*)out, 5));
  STATUS(curandGenerate(g, (unsigned*)out, 3667));
  STATUS(curandSetPseudoRandomGeneratorSeed(g, 1));
  STATUS(curandSetQuasiRandomGeneratorDimensions(g, 20001));
  STATUS(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_BEST));
  STATUS(curandCreateGenerator(&g, curandRngType_t(150)));
  STATUS(curandGenerateUniform(nullptr, (float*)out, 2));

  float on_host[2];
  MUST(curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_XORWOW));
  MUST(curandGenerateUniform(g, on_host, 2));
  printf("on the host: %a %a\n", on_host[0], on_host[1]);
  STATUS(curandSetQuasiRandomGeneratorDimensions(g, 2));
  STATUS(curandGeneratePoisson(g, (unsigned*)on_host, 2, -1));

  curandDirectionVectors32_t* narrow;
  curandDirectionVectors64_t* wide;
  MUST(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  MUST(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  sobol<<<1, 1>>>(upload(std::vector<unsigned>(narrow[9], narrow[9] + 32)),
                  upload(std::vector<unsigned long long>(wide[3000], wide[3000] + 64)), (float*)out);
  show<float>("Sobol's states", out, 6);
}
