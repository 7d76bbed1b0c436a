// cuRAND's host API: generators, their settings, and the checks of a request.
#include <utility>
#include <vector>

#include "api/library/operands.h"
#include "api/library/status.h"
#include "api/rand/sequences.h"
#include "runtime/context/context.h"
#include "runtime/session/session.h"

namespace warpsan::api::rand {
namespace {

using namespace library;
using Distribution = Request::Distribution;

constexpr double largest_lambda = 400000;

struct Generator {
  curandRngType_t type;
  bool is_on_host;
  cudaStream_t stream = nullptr;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  std::uint64_t seed = 0;
  std::uint64_t offset = 0;  // Where the sequence starts again when a setting has changed.
  std::uint64_t position = 0;
  unsigned dimensions = 1;
  std::shared_ptr<Sequence> sequence{};  // Null until it is needed, and after a setting has changed.

  [[nodiscard]] bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  [[nodiscard]] bool is_wide() const { return type >= CURAND_RNG_QUASI_SOBOL64; }
  [[nodiscard]] bool is_scrambled() const {
    return type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
  }
  [[nodiscard]] bool is_twister() const {
    return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937;
  }
  // Whether a pair of normal values takes one place in its sequence, and not two.
  [[nodiscard]] bool draws_pairs() const { return type <= CURAND_RNG_PSEUDO_MRG32K3A; }
};

struct LibraryState {
  Handles<curandGenerator_t, Generator> generators{"generator", cudaErrorInitializationError};
  std::vector<unsigned> narrow_directions;
  std::vector<unsigned long long> wide_directions;
};

LibraryState& state() { return context().state_of<LibraryState>(); }

curandStatus_t status_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return CURAND_STATUS_SUCCESS;
    case cudaErrorInitializationError:
      return CURAND_STATUS_NOT_INITIALIZED;
    case cudaErrorMemoryAllocation:
      return CURAND_STATUS_ALLOCATION_FAILED;
    case cudaErrorInvalidValue:
      return CURAND_STATUS_OUT_OF_RANGE;
    case cudaErrorNotSupported:
      return CURAND_STATUS_INTERNAL_ERROR;
    case cudaErrorInvalidResourceHandle:
      return CURAND_STATUS_LAUNCH_FAILURE;
    default:
      return CURAND_STATUS_PREEXISTING_FAILURE;
  }
}

template <class Body>
curandStatus_t rand_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return call_with_status(status_of, body, name);
}

template <class Body>
curandStatus_t with_generator(curandGenerator_t handle, const Body& body,
                              const char* name = __builtin_FUNCTION()) {
  return rand_call([&] { body(*state().generators[handle]); }, name);
}

void note_other_numbers(const char* source) {
  note(fmt::format("cuRAND's {} gave numbers of the right distribution, but not those of a GPU", source));
}

void create(curandGenerator_t* handle, curandRngType_t type, bool is_on_host) {
  curandGenerator_t& result = deref(handle);
  constexpr curandRngType_t pseudo[] = {CURAND_RNG_PSEUDO_DEFAULT,  CURAND_RNG_PSEUDO_XORWOW,
                                        CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32,
                                        CURAND_RNG_PSEUDO_MT19937,  CURAND_RNG_PSEUDO_PHILOX4_32_10};
  if (type == CURAND_RNG_TEST) unsupported("CURAND_RNG_TEST");
  require_or(CURAND_STATUS_TYPE_ERROR,
             std::ranges::count(pseudo, type) > 0 ||
                 (type >= CURAND_RNG_QUASI_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64),
             "{} is not a curandRngType_t", static_cast<int>(type));
  result = state().generators.add(std::make_shared<Generator>(Generator{type, is_on_host}));
}

bool has_ordering(const Generator& g, curandOrdering_t ordering) {
  if (g.is_quasi()) return ordering == CURAND_ORDERING_QUASI_DEFAULT;
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED) return g.type <= CURAND_RNG_PSEUDO_XORWOW;
  if (ordering == CURAND_ORDERING_PSEUDO_BEST) return g.type != CURAND_RNG_PSEUDO_MT19937;
  if (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC) return !g.is_on_host && g.type != CURAND_RNG_PSEUDO_MT19937;
  return ordering == CURAND_ORDERING_PSEUDO_DEFAULT || ordering == CURAND_ORDERING_PSEUDO_LEGACY;
}

std::shared_ptr<Sequence> start_sequence(Generator& g) {
  g.position = g.offset;
  if (g.is_quasi()) {
    if (g.dimensions > known_sobol_dimensions)
      unsupported(fmt::format("Sobol sequences of more than {} dimensions", known_sobol_dimensions));
    if (g.is_scrambled()) note_other_numbers("scrambled Sobol generator");
    return sobol_sequence(g.dimensions, g.is_wide(), g.is_scrambled());
  }
  if (g.ordering == CURAND_ORDERING_PSEUDO_SEEDED) note_other_numbers("CURAND_ORDERING_PSEUDO_SEEDED");
  if (g.ordering == CURAND_ORDERING_PSEUDO_DYNAMIC) note_other_numbers("CURAND_ORDERING_PSEUDO_DYNAMIC");
  if (g.is_twister()) note_other_numbers("Mersenne Twister");
  if (g.type == CURAND_RNG_PSEUDO_MRG32K3A)
    return mrg_sequence(g.seed, g.offset, g.ordering == CURAND_ORDERING_PSEUDO_LEGACY);
  return g.draws_pairs() ? xorwow_sequence(g.seed, g.offset) : philox_sequence(g.seed, g.offset);
}

// The offset moves on too, so a new seed does not start at the beginning. With Philox it counts only the
// finished turns of four values, as NVIDIA's does. A Mersenne Twister has none.
void advance(Generator& g, const Request& request) {
  const std::uint64_t before = g.position;
  g.position += request.is_gaussian() && g.draws_pairs() ? request.count / 2 : request.count / g.dimensions;
  if (g.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) {
    g.offset += g.position / 4 - before / 4;
  } else if (!g.is_twister()) {
    g.offset = g.position;
  }
}

void check_request(const Generator& g, const Request& request) {
  if (request.distribution == Distribution::bits) {
    require_or(CURAND_STATUS_TYPE_ERROR, g.is_wide() == (request.element_size == 8),
               "the generator makes {}-bit numbers", g.is_wide() ? 64 : 32);
  }
  require_or(CURAND_STATUS_LENGTH_NOT_MULTIPLE, request.count % g.dimensions == 0,
             "{} numbers cannot be split among {} dimensions", request.count, g.dimensions);
  require_or(CURAND_STATUS_LENGTH_NOT_MULTIPLE,
             !request.is_gaussian() || !g.draws_pairs() || request.count % 2 == 0,
             "this generator makes normal numbers in pairs, and {} is odd", request.count);
  if (request.distribution == Distribution::poisson) {
    require(request.mean > 0 && request.mean <= largest_lambda,
            "lambda is {}, and must be above 0 and at most {}", request.mean, largest_lambda);
    if (g.is_quasi()) unsupported("Poisson numbers from a Sobol sequence");
    note_other_numbers("Poisson generator");
  }
  if (g.is_on_host) {
    require_host_pointer(request.out, "the output", "the generator is from curandCreateGeneratorHost");
    locate(request.out, request.count * request.element_size, "the output");
  }
}

template <class T>
curandStatus_t generate(curandGenerator_t handle, Distribution distribution, T* out, std::size_t count,
                        double mean = 0, double deviation = 1, const char* name = __builtin_FUNCTION()) {
  const Request request{distribution, out, count, sizeof(T), mean, deviation};
  const auto body = [&](Generator& g) {
    if (count == 0) return;
    check_request(g, request);
    if (!g.sequence) g.sequence = start_sequence(g);
    const std::uint64_t position = g.position;
    advance(g, request);
    if (g.is_on_host) return g.sequence->fill(request, position);
    queue(g.stream, [request, position, sequence = g.sequence](Operands& use) {
      use.touch_all(request.out, request.element_size, request.count, abi::access::writes, "the output");
      sequence->fill(request, position);
    });
  };
  return with_generator(handle, body, name);
}

template <class Word, std::size_t bits>
void get_directions(Word (**result)[bits], std::vector<Word>& table, curandDirectionVectorSet_t set,
                    curandDirectionVectorSet_t plain_set) {
  deref(result);
  if (set == plain_set + 1) unsupported("the scrambled direction vectors");
  require(set == plain_set, "{} is not a set of {}-bit direction vectors", static_cast<int>(set), bits);
  note(fmt::format("only the first {} of cuRAND's direction vectors are those of a GPU; the rest repeat them",
                   known_sobol_dimensions));
  if (table.empty()) {
    table.resize(most_sobol_dimensions * bits);
    for (unsigned dimension = 0; dimension < most_sobol_dimensions; ++dimension)
      find_sobol_directions(dimension % known_sobol_dimensions, &table[dimension * bits]);
  }
  *result = reinterpret_cast<Word(*)[bits]>(table.data());
}

}  // namespace
}  // namespace warpsan::api::rand

using namespace warpsan::api::rand;

curandStatus_t curandGetVersion(int* version) {
  return rand_call([&] { deref(version) = CURAND_VERSION; });
}

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  return rand_call(
      [&] { deref(value) = version_part(type, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH); });
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return rand_call([&] { create(generator, type, false); });
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return rand_call([&] { create(generator, type, true); });
}

// NVIDIA's frees the generator's device memory here, which waits for the device.
curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return rand_call([&] {
    if (!state().generators.remove(generator)->is_on_host) context().scheduler.wait(device().queues.all);
  });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return with_generator(generator, [&](Generator& g) { g.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return with_generator(generator, [&](Generator& g) {
    require_or(CURAND_STATUS_TYPE_ERROR, !g.is_quasi(), "a Sobol generator has no seed");
    if (std::exchange(g.seed, seed) != seed) g.sequence = nullptr;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return with_generator(generator, [&](Generator& g) {
    require_or(CURAND_STATUS_TYPE_ERROR, !g.is_twister(), "a Mersenne Twister cannot skip ahead");
    g.offset = offset;
    g.sequence = nullptr;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return with_generator(generator, [&](Generator& g) {
    require(has_ordering(g, ordering), "this generator does not have the ordering {}",
            static_cast<int>(ordering));
    if (std::exchange(g.ordering, ordering) != ordering) g.sequence = nullptr;
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions) {
  return with_generator(generator, [&](Generator& g) {
    require_or(CURAND_STATUS_TYPE_ERROR, g.is_quasi(), "only a Sobol generator has dimensions");
    require(dimensions >= 1 && dimensions <= most_sobol_dimensions, "there can be 1 to {} dimensions, not {}",
            most_sobol_dimensions, dimensions);
    g.dimensions = dimensions;
    g.sequence = nullptr;
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return with_generator(generator, [&](Generator& g) { g.sequence = start_sequence(g); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t count) {
  return generate(generator, Distribution::bits, out, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* out, size_t count) {
  return generate(generator, Distribution::bits, out, count);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* out, size_t count,
                                     double lambda) {
  return generate(generator, Distribution::poisson, out, count, lambda);
}

#define WARPSAN_REAL_DISTRIBUTIONS(Suffix, Real)                                                       \
  curandStatus_t curandGenerateUniform##Suffix(curandGenerator_t generator, Real* out, size_t count) { \
    return generate(generator, Distribution::uniform, out, count);                                     \
  }                                                                                                    \
  curandStatus_t curandGenerateNormal##Suffix(curandGenerator_t generator, Real* out, size_t count,    \
                                              Real mean, Real deviation) {                             \
    return generate(generator, Distribution::normal, out, count, mean, deviation);                     \
  }                                                                                                    \
  curandStatus_t curandGenerateLogNormal##Suffix(curandGenerator_t generator, Real* out, size_t count, \
                                                 Real mean, Real deviation) {                          \
    return generate(generator, Distribution::log_normal, out, count, mean, deviation);                 \
  }

WARPSAN_REAL_DISTRIBUTIONS(, float)
WARPSAN_REAL_DISTRIBUTIONS(Double, double)

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return rand_call(
      [&] { get_directions(vectors, state().narrow_directions, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6); });
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return rand_call(
      [&] { get_directions(vectors, state().wide_directions, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6); });
}

#define WARPSAN_UNSUPPORTED(name, ...)       \
  curandStatus_t name(__VA_ARGS__) {         \
    return rand_call([] { unsupported(); }); \
  }

// clang-format off
WARPSAN_UNSUPPORTED(curandGeneratePoissonMethod, curandGenerator_t, unsigned*, size_t, double, curandMethod_t)
WARPSAN_UNSUPPORTED(curandGenerateBinomial, curandGenerator_t, unsigned*, size_t, unsigned, double)
WARPSAN_UNSUPPORTED(curandGenerateBinomialMethod, curandGenerator_t, unsigned*, size_t, unsigned, double,
                    curandMethod_t)
WARPSAN_UNSUPPORTED(curandCreatePoissonDistribution, double, curandDiscreteDistribution_t*)
WARPSAN_UNSUPPORTED(curandDestroyDistribution, curandDiscreteDistribution_t)
WARPSAN_UNSUPPORTED(curandGetScrambleConstants32, unsigned**)
WARPSAN_UNSUPPORTED(curandGetScrambleConstants64, unsigned long long**)
// clang-format on
