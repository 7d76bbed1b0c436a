// The findings as SARIF 2.1.0, which code hosts and editors show beside the source.
#pragma once

#include <filesystem>
#include <string>

#include "report/report.h"

namespace warpsan {

// Files under `folder`, where relative names start, are named relative to it. Always valid JSON.
std::string render_sarif(const Report& report, const std::filesystem::path& folder);

}  // namespace warpsan
