// Version 1 of the JSON report.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "report/report.h"

namespace warpsan {

// Always valid JSON: bytes that are not UTF-8 become U+FFFD.
std::string render_json(const Report& report);

// Empty unless `text` is a whole report. Throws UsageError if it nests too deeply.
std::optional<Report> read_json(std::string_view text);

}  // namespace warpsan
