#include "report/report_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "report/html/page.h"
#include "report/json.h"
#include "report/sarif.h"
#include "report/suppressions.h"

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

// Before any file is cleared.
void refuse_overlap(const Options& options) {
  Words taken = options.suppression_files;
  taken.push_back(options.new_suppressions_file);
  for (const std::string& file :
       {options.trace_file, options.json_file, options.sarif_file, options.html_file}) {
    if (file.empty() || is_stream(file)) continue;
    for (const std::string& other : taken)
      if (std::error_code error; !other.empty() &&
                                 fs::weakly_canonical(fs::absolute(file), error) ==
                                     fs::weakly_canonical(fs::absolute(other), error) &&
                                 !error)
        throw UsageError(fmt::format("'{}' is named by two options, and one would overwrite it", file));
    taken.push_back(file);
  }
}

}  // namespace

ReportFiles::ReportFiles(const Options& options) {
  refuse_overlap(options);
  if (!options.trace_file.empty()) clear("--trace", options.trace_file);
  std::error_code error;
  const fs::path folder = fs::current_path(error);
  add("--json", options.json_file, render_json);
  add("--sarif", options.sarif_file, [folder](const Report& report) { return render_sarif(report, folder); });
  add("--html", options.html_file, [folder](const Report& report) { return render_page(report, folder); });
  add_suppressions(options.new_suppressions_file);
}

void ReportFiles::add(const char* option, const std::string& file, Render render) {
  if (file.empty()) return;
  clear(option, file);
  files_.push_back({fs::absolute(file), is_stream(file), std::move(render)});
}

void ReportFiles::add_suppressions(const std::string& file) {
  if (file.empty()) return;
  const fs::path path = fs::absolute(file);
  refuse_source("--write-suppressions", file);
  if (std::error_code error; is_stream(file) || !exists(path, error)) {
    clear("--write-suppressions", file);
  } else {
    const Suppressions holds_only_rules({file});
    if (!std::ofstream(file, std::ios::app)) throw UsageError(cannot_write(file));
  }
  files_.push_back({path, true, [path](const Report& report) {
                      std::ostringstream old;
                      if (!is_stream(path)) old << std::ifstream(path, std::ios::binary).rdbuf();
                      return render_new_rules(report, old.str());
                    }});
}

bool ReportFiles::write(const Report& report) const {
  bool all = true;
  for (const auto& [path, only_grows, render] : files_) {
    if (only_grows && report.ending == Ending::running) continue;
    const std::string text = render(report);
    if (std::ofstream(path, only_grows ? std::ios::app : std::ios::trunc) << text << std::flush) continue;
    std::fprintf(stderr, "warpsan: error: %s\n", cannot_write(path).c_str());
    all = false;
  }
  return all;
}

}  // namespace warpsan
