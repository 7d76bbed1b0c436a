#include "model/finding.h"

#include "catch.h"

using namespace warpsan;

TEST_CASE("every kind is found by its name") {
  for (std::size_t i = 0; i < kind_count; ++i) {
    const auto kind = static_cast<Kind>(i);
    CHECK(kind_named(name_of(kind)) == kind);
  }
  CHECK_FALSE(kind_named("race"));
}
