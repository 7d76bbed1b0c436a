#include "api/rand/sequences.h"

#include <array>
#include <bit>
#include <boost/random/sobol.hpp>
#include <random>
#include <vector>

#include "include/libraries/curand_kernel.h"

namespace warpsan::api::rand {
namespace {

using Distribution = Request::Distribution;

static_assert(boost::random::default_sobol_table::max_dimension >= known_sobol_dimensions);

// An engine, as the standard's distributions want it.
template <class State>
struct Words {
  using result_type = unsigned;
  static constexpr unsigned min() { return 0; }
  static constexpr unsigned max() { return ~0U; }
  unsigned operator()() const { return curand(state); }

  State* state;
};

template <class Real>
Real shaped(const Request& request, Real normal) {
  const Real value = static_cast<Real>(request.mean) + static_cast<Real>(request.deviation) * normal;
  return request.distribution == Distribution::log_normal ? std::exp(value) : value;
}

// Calls `fill` with the typed output, and a function that draws an array of values from an engine.
template <class State, class Fill>
void with_distribution(const Request& request, Fill fill) {
  auto* words = static_cast<unsigned*>(request.out);
  auto* floats = static_cast<float*>(request.out);
  auto* doubles = static_cast<double*>(request.out);
  const bool is_double = request.element_size == sizeof(double);
  const auto pair = [&](auto normals) {
    return std::array{shaped(request, normals.x), shaped(request, normals.y)};
  };
  if (request.distribution == Distribution::bits) {
    fill(words, [](State* state) { return std::array{curand(state)}; });
  } else if (request.distribution == Distribution::poisson) {
    std::poisson_distribution<unsigned> poisson(request.mean);
    fill(words, [&](State* state) {
      Words<State> engine{state};
      return std::array{poisson(engine)};
    });
  } else if (request.distribution == Distribution::uniform) {
    is_double ? fill(doubles, [](State* state) { return std::array{uniform_double(state)}; })
              : fill(floats, [](State* state) { return std::array{uniform_float(state)}; });
  } else {
    is_double ? fill(doubles, [&](State* state) { return pair(normal_doubles(state)); })
              : fill(floats, [&](State* state) { return pair(normal_floats(state)); });
  }
}

void next_subsequence(curandStateXORWOW* state) { skipahead_sequence(1, state); }
void next_subsequence(curandStateMRG32k3a* state) { skipahead_subsequence(1, state); }
void next_subsequence(curandStatePhilox4_32_10* state) { skipahead_sequence(1, state); }

// Each is set up when it is first used.
template <class State>
class Lanes {
 public:
  // As if `turns` had been taken, with `words` in each.
  Lanes(std::size_t count, std::uint64_t seed, std::uint64_t turns, unsigned words)
      : count_(count), ahead_(turns % count), words_(words) {
    curand_init(seed, 0, turns / count * words, &next_);
  }

  State& at_turn(std::uint64_t turn) {
    const std::size_t lane = turn % count_;
    for (; lanes_.size() <= lane; next_subsequence(&next_)) {
      State& fresh = lanes_.emplace_back(next_);
      for (unsigned word = 0; lanes_.size() <= ahead_ && word < words_; ++word) curand(&fresh);
    }
    return lanes_[lane];
  }

 private:
  std::size_t count_;
  std::size_t ahead_;  // So many have had one more turn.
  unsigned words_;
  State next_;
  std::vector<State> lanes_;
};

template <class State>
class OneDrawEach final : public Sequence {
 public:
  OneDrawEach(std::size_t lanes, std::uint64_t seed, std::uint64_t offset) : lanes_(lanes, seed, offset, 1) {}

  void fill(const Request& request, std::uint64_t position) override {
    with_distribution<State>(request, [&](auto* out, auto draw) {
      for (const auto* end = out + request.count; out != end;)
        out = std::ranges::copy(draw(&lanes_.at_turn(position++)), out).out;
    });
  }

 private:
  Lanes<State> lanes_;
};

// A lane moves on only when the last of its four values is handed out.
class FourValuesEach final : public Sequence {
 public:
  using State = curandStatePhilox4_32_10;

  FourValuesEach(std::uint64_t seed, std::uint64_t offset) : lanes_(65536, seed, offset / 4, 4) {}

  void fill(const Request& request, std::uint64_t position) override {
    with_distribution<State>(request, [&](auto* out, auto draw) {
      for (const auto* end = out + request.count; out != end;) {
        State& lane = lanes_.at_turn(position / 4);
        State state = lane;
        for (unsigned slot = 0; slot < 4;) {
          for (const auto value : draw(&state)) {
            if (slot++ != position % 4 || out == end) continue;
            *out++ = value;
            ++position;
          }
        }
        if (position % 4 == 0) lane = state;
      }
    });
  }

 private:
  Lanes<State> lanes_;
};

// Bratley and Fox's recurrence, from a primitive polynomial and the first values.
template <class Word>
void fill_directions(unsigned dimension, Word* directions) {
  using Table = boost::random::default_sobol_table;
  constexpr int bits = 8 * sizeof(Word);
  const unsigned polynomial = dimension == 0 ? 1 : Table::polynomial(dimension - 1);
  const int degree = static_cast<int>(std::bit_width(polynomial)) - 1;
  for (int bit = 0; bit < bits; ++bit) {
    if (dimension == 0 || bit < degree) {
      directions[bit] = (dimension == 0 ? Word{1} : Word{Table::minit(dimension - 1, bit)})
                        << (bits - 1 - bit);
      continue;
    }
    directions[bit] = directions[bit - degree] >> degree;
    for (int back = 1; back <= degree; ++back) {
      if ((polynomial >> (degree - back) & 1) != 0) directions[bit] ^= directions[bit - back];
    }
  }
}

template <class State>
class Sobol final : public Sequence {
 public:
  using Word = decltype(State::x);

  // Scrambling flips the same random bits in all values of a dimension, which keeps them evenly spread.
  Sobol(unsigned dimensions, bool is_scrambled) : starts_(dimensions) {
    curandStatePhilox4_32_10 random;
    curand_init(0, 0, 0, &random);
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
      std::array<Word, 8 * sizeof(Word)> directions;
      fill_directions(dimension, directions.data());
      const uint4 words = curand4(&random);
      const auto scramble = static_cast<Word>(std::uint64_t{words.x} << 32 | words.y);
      curand_init(directions.data(), is_scrambled ? scramble : 0, 0, &starts_[dimension]);
    }
  }

  void fill(const Request& request, std::uint64_t position) override {
    const auto each = [&](auto draw) {
      auto* out = static_cast<decltype(draw(nullptr))*>(request.out);
      for (State state : starts_) {
        skipahead(static_cast<Word>(position), &state);
        out = std::generate_n(out, request.count / starts_.size(), [&] { return draw(&state); });
      }
    };
    const bool is_double = request.element_size == sizeof(double);
    if (request.distribution == Distribution::bits) {
      each([](State* state) { return curand(state); });
    } else if (request.distribution == Distribution::uniform) {
      is_double ? each([](State* state) { return curand_uniform_double(state); })
                : each([](State* state) { return curand_uniform(state); });
    } else {
      is_double ? each([&](State* state) { return shaped(request, curand_normal_double(state)); })
                : each([&](State* state) { return shaped(request, curand_normal(state)); });
    }
  }

 private:
  std::vector<State> starts_;
};

}  // namespace

std::shared_ptr<Sequence> xorwow_sequence(std::uint64_t seed, std::uint64_t offset) {
  return std::make_shared<OneDrawEach<curandStateXORWOW>>(4096, seed, offset);
}

std::shared_ptr<Sequence> mrg_sequence(std::uint64_t seed, std::uint64_t offset, bool is_legacy) {
  return std::make_shared<OneDrawEach<curandStateMRG32k3a>>(is_legacy ? 4096 : 81920, seed, offset);
}

std::shared_ptr<Sequence> philox_sequence(std::uint64_t seed, std::uint64_t offset) {
  return std::make_shared<FourValuesEach>(seed, offset);
}

std::shared_ptr<Sequence> sobol_sequence(unsigned dimensions, bool is_wide, bool is_scrambled) {
  if (is_wide) return std::make_shared<Sobol<curandStateSobol64>>(dimensions, is_scrambled);
  return std::make_shared<Sobol<curandStateSobol32>>(dimensions, is_scrambled);
}

void find_sobol_directions(unsigned dimension, unsigned* directions) {
  fill_directions(dimension, directions);
}

void find_sobol_directions(unsigned dimension, unsigned long long* directions) {
  fill_directions(dimension, directions);
}

}  // namespace warpsan::api::rand
