// The user's source as reports show it. Each file is read once.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/picture.h"

namespace warpsan {

class SourceFiles {
 public:
  // Relative names start at `folder`.
  explicit SourceFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Without line ends, and byte for byte as long as the compiler saw them; a byte-order mark stays. Empty if
  // the file cannot be read.
  const std::vector<std::string>& lines_of(const std::string& file);

  // Without its indentation, and cut to at most `width` bytes.
  std::string snippet(const CodeLine& at, std::size_t width);

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::vector<std::string>> files_;
};

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// At most `width` bytes of whole characters, ending in "..." if that is not all.
std::string shortened(std::string_view text, std::size_t width);

}  // namespace warpsan
