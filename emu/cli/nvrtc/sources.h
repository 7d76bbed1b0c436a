// The source and the headers that a program gives NVRTC from memory, as files.
//
// They lie in the cache, in a folder that is named by their contents. So a finding's path leads to its line
// in an editor, in gdb and in a later report. A source that is the same as the file of its name stays that
// file.
#pragma once

#include <span>

#include "cli/files.h"
#include "model/words.h"

namespace warpsan {

class SavedSources {
 public:
  // The name and the text of the source, and of each header.
  explicit SavedSources(std::span<const std::string> files);

  [[nodiscard]] const fs::path& source() const { return source_; }
  // For clang: they make it find the headers, and give __FILE__ the program's own names.
  [[nodiscard]] const Words& flags() const { return flags_; }
  // Clang's messages, with those names.
  [[nodiscard]] std::string with_own_names(std::string log) const;

 private:
  fs::path root_;
  fs::path source_;
  Words flags_;
};

}  // namespace warpsan
