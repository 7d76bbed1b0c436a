#include "cli/cache.h"

#include <chrono>

#include "catch.h"

using namespace warpsan;

namespace {

// Its product is a copy of `input`.
struct Copying {
  TemporaryFolder folder;
  fs::path input = folder / "late" / "input.h";
  int builds = 0;
  std::function<void()> during_build = [] {};

  Copying() {
    create_directory(folder / "early");
    create_directory(folder / "late");
    write_file(input, "one");
  }

  fs::path get(std::string_view flags = "", std::uintmax_t size_limit = 1 << 20) {
    return Cache(folder / "cache", size_limit)
        .get({Digest().add(flags), {folder / "early"}, [&](const fs::path& product) {
                ++builds;
                copy_file(input, product);
                during_build();
                return Words{input};
              }});
  }
};

}  // namespace

TEST_CASE_METHOD(Copying, "a product is built again only when its recipe or an input changes") {
  CHECK(get() == get());
  CHECK(builds == 1);
  CHECK(get("-O2") != get());
  CHECK(builds == 2);

  const fs::file_time_type time = last_write_time(input);
  write_file(input, "two");
  last_write_time(input, time);
  CHECK(read_file(get()) == "two");
  write_file(input, "one");
  CHECK(read_file(get()) == "one");
  CHECK(builds == 3);
}

TEST_CASE_METHOD(Copying, "a new file that would hide an input is a change") {
  get();
  write_file(folder / "early" / "unrelated.h", "");
  get();
  CHECK(builds == 1);
  write_file(folder / "early" / "input.h", "");
  get();
  CHECK(builds == 2);
}

TEST_CASE_METHOD(Copying, "a product whose input was edited meanwhile is not kept") {
  during_build = [&] {
    // File times move in ticks, so this edits until one has passed.
    const fs::file_time_type before = last_write_time(input) + std::chrono::milliseconds(20);
    while (last_write_time(input) <= before) write_file(input, "two");
  };
  CHECK(read_file(get()) == "one");
  during_build = [] {};
  CHECK(read_file(get()) == "two");
}

TEST_CASE_METHOD(Copying, "over its limit the cache drops what was used longest ago") {
  write_file(input, std::string(1000, 'x'));
  const fs::path oldest = get("a"), older = get("b"), in_use = get("c");
  last_write_time(oldest, last_write_time(oldest) - std::chrono::hours(2));
  last_write_time(older, last_write_time(older) - std::chrono::hours(1));
  get("d", 3999);
  CHECK_FALSE(exists(oldest));
  CHECK(exists(older));
  get("e", 0);
  CHECK_FALSE(exists(older));
  CHECK(exists(in_use));
}
