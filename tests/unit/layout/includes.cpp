#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "catch.h"

namespace fs = std::filesystem;

TEST_CASE("each folder of emu includes only what lies below it") {
  // Those of emu/, and the libraries that only some of them may know. What a folder reaches through another
  // is listed too.
  const std::map<std::string, std::set<std::string>> may_include{
      {"include", {}},
      {"abi", {}},
      {"model", {"abi"}},
      {"ptx", {}},
      {"testing", {}},
      {"compiler", {"abi", "ptx", "llvm", "clang"}},
      {"memory", {"abi", "model"}},
      {"exec", {"abi", "model", "memory", "boost", "tbb", "oneapi"}},
      {"streams", {"abi", "model"}},
      {"check", {"abi", "model", "memory"}},
      {"report", {"abi", "model"}},
      {"runtime",
       {"include", "abi", "model", "memory", "exec", "streams", "check", "report", "testing", "boost", "tbb",
        "oneapi", "api"}},
      {"api", {"include", "abi", "model", "memory", "streams", "check", "runtime", "mpi"}},
      {"mpi", {"abi", "model", "streams", "check", "runtime", "api"}},
      {"cli", {"abi", "model", "mpi", "report", "boost"}}};
  std::set<std::string> guarded{"..", "compiler", "ptx", "runtime", "cli"};
  for (const auto& [folder, allowed] : may_include) guarded.insert(allowed.begin(), allowed.end());

  const fs::path emu = SOURCE_DIR "/emu";
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(emu)) {
    const fs::path file = entry.path().lexically_relative(emu);
    if (!entry.is_regular_file() || !file.has_parent_path()) continue;
    const std::string folder = *file.begin();
    REQUIRE(may_include.contains(folder));
    std::ifstream text(entry.path());
    for (std::string line; std::getline(text, line);) {
      if (!line.starts_with("#include ")) continue;
      const std::string used = line.substr(10, line.find('/') - 10);
      if (used == folder || !guarded.contains(used) || (used == ".." && folder == "include")) continue;
      INFO(file.string() << ": " << line);
      CHECK(may_include.at(folder).contains(used));
    }
  }
}
