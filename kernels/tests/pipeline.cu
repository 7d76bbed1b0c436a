#include "../library/pipeline.cuh"
#include "support.cuh"

namespace {

using SquaringPipeline = kernels::Pipeline<int, long long>;

template <class T>
void pin(std::vector<T>& values) {
  kernels::check(cudaHostRegister(values.data(), values.size() * sizeof(T), cudaHostRegisterDefault));
}

void require_squares(SquaringPipeline& pipeline, std::size_t count, bool pinned_in, bool pinned_out) {
  auto in = generate<int>(count, random_bits);
  std::vector<long long> out(count, -1);
  if (pinned_in) pin(in);
  if (pinned_out) pin(out);
  pipeline.run(in.data(), out.data(), count, SquareChunk{});
  if (pinned_in) cudaHostUnregister(in.data());
  if (pinned_out) cudaHostUnregister(out.data());
  require_equal(out, generate<long long>(count, [&](std::size_t i) { return 1LL * in[i] * in[i] + i; }));
}

}  // namespace

TEST_CASE("pipeline takes any size") {
  for (const unsigned streams : {1, 3}) {
    SquaringPipeline pipeline(1000, streams);
    for (const std::size_t count : {std::size_t{0}, std::size_t{1}, std::size_t{3000}, large(20'001)}) {
      CAPTURE(streams, count);
      WARPSAN_REQUIRE_CLEAN(require_squares(pipeline, count, false, false));
    }
  }
}

TEST_CASE("pipeline takes pinned and pageable memory in any order of streams") {
  SquaringPipeline pipeline(300);
  for (const bool pinned_in : {false, true})
    for (const bool pinned_out : {false, true})
      WARPSAN_REQUIRE_CLEAN_UNDER(3, require_squares(pipeline, 2500, pinned_in, pinned_out));
}

TEST_CASE("pipeline works again after an exception") {
  SquaringPipeline pipeline(100);
  WARPSAN_REQUIRE_CLEAN({
    std::vector<int> in(1000);
    std::vector<long long> out(1000);
    const auto give_up = [](const SquaringPipeline::Chunk& chunk) {
      if (chunk.first == 400) throw std::range_error("enough");
      SquareChunk{}(chunk);
    };
    REQUIRE_THROWS_AS(pipeline.run(in.data(), out.data(), in.size(), give_up), std::range_error);
    require_squares(pipeline, 150, false, false);
  });
  REQUIRE_THROWS_AS(SquaringPipeline(0), std::invalid_argument);
}
