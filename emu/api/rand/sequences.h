// The numbers of cuRAND's host generators.
//
// A pseudorandom generator is many of the device's engines, its *lanes*, each on its own subsequence. They
// take turns: XORWOW has 4,096 and MRG32k3a 81,920, which give one value or one pair of normal values in a
// turn. Philox has 65,536, which give four values. So with XORWOW the numbers 0 to 4,095 are the first of
// each lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "include/libraries/curand.h"

namespace warpsan::api::rand {

// Of Joe and Kuo's 20,000, those whose direction numbers Boost has.
inline constexpr unsigned known_sobol_dimensions = 3667;
inline constexpr unsigned most_sobol_dimensions = 20000;

struct Request {
  enum class Distribution : std::uint8_t { bits, uniform, normal, log_normal, poisson };

  Distribution distribution;
  void* out;
  std::size_t count;
  std::size_t element_size;
  double mean = 0;
  double deviation = 1;

  [[nodiscard]] bool is_gaussian() const {
    return distribution == Distribution::normal || distribution == Distribution::log_normal;
  }
};

class Sequence {
 public:
  virtual ~Sequence() = default;
  // `position` is the offset plus what earlier requests have taken.
  virtual void fill(const Request& request, std::uint64_t position) = 0;
};

// Each begins at `offset`.
std::shared_ptr<Sequence> xorwow_sequence(std::uint64_t seed, std::uint64_t offset);
std::shared_ptr<Sequence> mrg_sequence(std::uint64_t seed, std::uint64_t offset, bool is_legacy);
std::shared_ptr<Sequence> philox_sequence(std::uint64_t seed, std::uint64_t offset);
// A request's numbers are split evenly among the dimensions, one after the other.
std::shared_ptr<Sequence> sobol_sequence(unsigned dimensions, bool is_wide, bool is_scrambled);

// Fills one for each bit of a word.
void find_sobol_directions(unsigned dimension, unsigned* directions);
void find_sobol_directions(unsigned dimension, unsigned long long* directions);

}  // namespace warpsan::api::rand
