#include "report/report_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "report/json.h"

namespace warpsan {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const fs::path& file) {
  return fmt::format("cannot write '{}': {}", file.string(), std::strerror(errno));
}

// `--json a.cu b.cu` is a slip that must not cost the user a.cu.
void refuse_source(const char* option, const fs::path& file) {
  constexpr std::array extensions{".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"};
  if (std::ranges::count(extensions, file.extension()) > 0)
    throw UsageError(
        fmt::format("{} takes a file to write, but '{}' is a source file", option, file.string()));
}

bool is_stream(const fs::path& file) {
  std::error_code error;
  return is_other(file, error) || file.string().starts_with("/dev/std") ||
         file.parent_path().filename() == "fd";
}

void clear(const char* option, const fs::path& file) {
  refuse_source(option, file);
  if (is_stream(file)) {
    if (access(file.c_str(), W_OK) != 0) throw UsageError(cannot_write(file));
    return;
  }
  if (!std::ofstream(file)) throw UsageError(cannot_write(file));
  std::error_code error;
  if (!is_symlink(file, error)) remove(file, error);
}

}  // namespace

ReportFiles::ReportFiles(const Options& options) {
  if (!options.trace_file.empty()) clear("--trace", options.trace_file);
  if (options.json_file.empty()) return;
  clear("--json", options.json_file);
  json_ = fs::absolute(options.json_file);
  is_stream_ = is_stream(json_);
}

bool ReportFiles::write(const Report& report) const {
  if (json_.empty() || (is_stream_ && report.ending == Ending::running)) return true;
  const std::string text = render_json(report);
  if (std::ofstream(json_, is_stream_ ? std::ios::app : std::ios::trunc) << text << std::flush) return true;
  std::fprintf(stderr, "warpsan: error: %s\n", cannot_write(json_).c_str());
  return false;
}

}  // namespace warpsan
