// Findings as a person reads them: where, why and what next.
#pragma once

#include <filesystem>
#include <string>

#include "report/report.h"

namespace warpsan {

struct TextStyle {
  bool colour = false;
  std::filesystem::path source_folder{};  // Where relative file names start.

  // Colour if stderr is a terminal that can show it and NO_COLOR is not set; the current folder.
  static TextStyle for_stderr();
};

// Whether stderr is a terminal that understands escape sequences.
bool stderr_is_terminal();

std::string render_text(const Entry& entry, Severity severity, const TextStyle& style);

// The notes, then one line: "warpsan: 2 errors, 1 warning". `scope` follows the counts: " in 8 schedules".
std::string render_summary(const Report& report, const TextStyle& style, const std::string& scope = {});

// `text` as a terminal can show it: each control character but tab, and each byte that is not UTF-8, is a
// '?'.
std::string printable(std::string text);

}  // namespace warpsan
