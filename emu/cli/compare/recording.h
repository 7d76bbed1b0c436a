// What one run of a program showed, and version 1 of the JSON that stores it.
//
// Invariant: read_recording(render_recording(recording)) has the same bytes, whatever they are.
#pragma once

#include <optional>

#include "cli/compare/request.h"

namespace warpsan {

struct WrittenFile {
  OutputFile file;
  std::optional<std::string> bytes;  // Empty if the run did not write it. Never so in a stored recording.
};

struct Recording {
  std::string gpu{};  // Empty, like `arch` and `arguments`, if only stdout was saved.
  unsigned arch = 0;
  Words arguments{};
  int status = 0;
  std::string output{};
  std::vector<WrittenFile> files{};
};

// UTF-8 without a NUL.
bool is_text(std::string_view bytes);

std::string render_recording(const Recording& recording);

// A file that does not start like a recording is the saved stdout of a run that succeeded. Throws UsageError.
Recording read_recording(const std::string& path);

}  // namespace warpsan
