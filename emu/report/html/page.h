// The report as one page that needs no other file, and runs no script.
#pragma once

#include <filesystem>
#include <string>

#include "report/report.h"

namespace warpsan {

// Relative file names start at `source_folder`.
std::string render_page(const Report& report, const std::filesystem::path& source_folder);

}  // namespace warpsan
