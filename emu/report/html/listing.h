// Source lines with their syntax highlighted.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "report/html/markup.h"
#include "report/source_files.h"

namespace warpsan::page {

class Listings {
 public:
  explicit Listings(std::filesystem::path folder) : files(std::move(folder)) {}

  // `wanted` with `context` lines around each, as far as the file has them. Short gaps are filled.
  std::set<std::uint32_t> around(const std::string& file, const std::set<std::uint32_t>& wanted,
                                 std::uint32_t context);

  // With the tokens at `columns` marked. Empty if the file has no such line.
  Html line(const CodeLine& at, const std::set<std::uint32_t>& columns = {});

  SourceFiles files;

 private:
  std::map<std::string, std::vector<bool>> starts_in_comment_;  // For each line of a file.
};

}  // namespace warpsan::page
