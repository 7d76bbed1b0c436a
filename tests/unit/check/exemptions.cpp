#include "check/exemptions/exemptions.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>

#include "catch.h"

namespace warpsan::check {
namespace {

TEST_CASE("each of CCCL's exemptions has a program with a user's bug next to it, and a clean twin") {
  std::set<std::string> tested;
  for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/tests/programs/exemptions")) {
    std::ifstream stream(file.path());
    const std::string text(std::istreambuf_iterator<char>(stream), {});
    INFO(file.path());
    CHECK(text.find("// expect: clean") == std::string::npos);
    CHECK(text.find("FIXED") != std::string::npos);
    tested.insert(file.path().filename());
  }
  std::set<std::string> listed;
  for (const ExemptionRule& rule : exemptions)
    if (rule.applies_to != Author::triton) listed.insert(std::string(rule.name) + ".cu");
  CHECK(tested == listed);
}

}  // namespace
}  // namespace warpsan::check
