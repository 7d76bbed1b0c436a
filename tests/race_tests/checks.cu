// <warpsan/testing.h> and its Catch2 assertions. Hidden test cases fail on purpose, for ./failures.sh.
#include <warpsan/catch2.h>

#include <stdexcept>

namespace {

using namespace warpsan::testing;

__global__ void all_write_one_word(int* word) { *word = threadIdx.x; }
__global__ void each_writes_its_word(int* words) { words[threadIdx.x] = 1; }
__global__ void append_block(int* words) { words[1 + atomicAdd(words, 1)] = blockIdx.x; }
__global__ void wait_for_ever(volatile int* flag) {
  while (*flag == 0) continue;
}

struct Words {
  static constexpr int kCount = 16;

  Words() {
    cudaMalloc(&data, sizeof(int) * kCount);
    cudaMemset(data, 0, sizeof(int) * kCount);
  }
  ~Words() { cudaFree(data); }

  std::vector<int> get() const {
    std::vector<int> words(kCount);
    cudaMemcpy(words.data(), data, sizeof(int) * kCount, cudaMemcpyDeviceToHost);
    return words;
  }

  int* data = nullptr;
};

void race() { all_write_one_word<<<1, 2>>>(Words().data); }

std::vector<int> order_of_blocks() {
  const Words words;
  append_block<<<Words::kCount - 1, 1>>>(words.data);
  return words.get();
}

void race_between_streams(const Words& words) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (cudaStream_t stream : streams) each_writes_its_word<<<1, 1, 0, stream>>>(words.data);
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}

bool says(const Verdict& verdict, const char* text) {
  UNSCOPED_INFO(verdict.text);
  return !verdict && verdict.text.find(text) != std::string::npos;
}

}  // namespace

TEST_CASE("an expected finding does not spoil what follows") {
  const Words words;
  for (int again = 0; again < 2; ++again) {
    WARPSAN_REQUIRE_FINDING("data-race", all_write_one_word<<<1, 2>>>(words.data));
    WARPSAN_CHECK_FINDING("stream-race", race_between_streams(words));
    WARPSAN_REQUIRE_FINDING("deadlock", wait_for_ever<<<1, 1>>>(words.data + 5));
    WARPSAN_REQUIRE_FINDING("api-error", each_writes_its_word<<<1, 5000>>>(words.data));
    WARPSAN_REQUIRE_FINDING("out-of-bounds", {
      each_writes_its_word<<<1, 2>>>(words.data + Words::kCount - 1);
      if (cudaDeviceSynchronize() != cudaSuccess) throw std::runtime_error("as a library would");
    });
    REQUIRE(cudaGetLastError() == cudaSuccess);
    WARPSAN_REQUIRE_CLEAN(each_writes_its_word<<<1, 4>>>(words.data); REQUIRE(words.get()[3] == 1));
  }
}

TEST_CASE("a GPU skips what only the emulator can know") {
  bool ran = false;
  const Verdict finding = check_finding("data-race", [&] {
    ran = true;
    race();
  });
  const Verdict::Status want = on_emulator() ? Verdict::passed : Verdict::skipped;
  REQUIRE(finding.status == want);
  REQUIRE(ran == on_emulator());
  REQUIRE(check_result_varies(2, order_of_blocks).status == want);
}

TEST_CASE("errors and exceptions are not clean") {
  REQUIRE(says(check_clean([] { throw std::runtime_error("no luck"); }), "it threw: no luck"));
  REQUIRE(says(check_clean(0, [] {}), "at least one schedule"));
  if (on_emulator()) REQUIRE(observe([] { cudaSetDevice(999); }).error == cudaErrorInvalidDevice);
}

TEST_CASE("results are compared between schedules") {
  const auto sorted = [](std::vector<int> words) {
    std::sort(words.begin(), words.end());
    return words;
  };
  WARPSAN_REQUIRE_SAME_RESULT(8, sorted(order_of_blocks()));
  WARPSAN_CHECK_RESULT_VARIES(2, order_of_blocks());
  WARPSAN_CHECK(check_same_result(3, order_of_blocks, [](const auto& a, const auto& b) { return a[0] == b[0]; }));
  int runs = 0;
  REQUIRE(says(check_same_result(4, [&] { return ++runs / 3; }), on_emulator() ? "seed 1 differs" : "run 3"));
  WARPSAN_CHECK_CLEAN_UNDER(5, ++runs);
  REQUIRE(runs == 8);
  if (!on_emulator()) return;
  REQUIRE(says(check_same_result(8, order_of_blocks),
               "seed reverse (reverse order) differs from that of seed 0 (index order), first at element 1"));
  REQUIRE(says(check_result_varies(3, [] { return 1; }), "the same in 3 schedules"));
}

TEST_CASE("a seed is the same schedule whatever ran before") {
  if (!on_emulator()) return;
  const auto order_under = [](Seed seed) {
    std::vector<int> order;
    observe([&] { order = order_of_blocks(); }, seed);
    return order;
  };
  const std::vector<int> first = order_under(7);
  REQUIRE(order_under(8) != first);
  order_of_blocks();
  REQUIRE(order_under(7) == first);
  REQUIRE(current_seed() == 1);
}

TEST_CASE("an observation holds the findings of its own code") {
  if (!on_emulator()) return;
  const Observation outer = observe([] {
    WARPSAN_REQUIRE_FINDING("api-error", cudaSetDevice(999));
    REQUIRE(says(check_finding("deadlock", race), "no deadlock under seed 1"));
  });
  REQUIRE(outer.findings.size() == 1);
  REQUIRE(outer.findings[0].kind == "data-race");
  REQUIRE(outer.findings[0].line == 10);
  REQUIRE(outer.findings[0].file == __FILE__);

  REQUIRE(says(check_finding("datarace", race), "not a kind of finding"));
  REQUIRE(says(check_finding("leak", race), "switched off"));
  REQUIRE(says(check_finding("order-dependence", race), "one run cannot show"));
}

TEST_CASE("fails: not clean", "[.]") { WARPSAN_REQUIRE_CLEAN(race()); }
TEST_CASE("fails: an assertion inside", "[.]") { WARPSAN_REQUIRE_CLEAN(race(); REQUIRE(1 == 2)); }
TEST_CASE("fails: the program ends inside", "[.]") { WARPSAN_REQUIRE_FINDING("data-race", race(); std::exit(0)); }
