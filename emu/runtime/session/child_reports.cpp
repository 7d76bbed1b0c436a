#include "runtime/session/child_reports.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <cstdio>
#include "model/options.h"
#include "report/json.h"

namespace warpsan {
namespace {

constexpr const char* file_name = "warpsan-findings";

}  // namespace

// The variable holds the file's path, a space, and the root's options.
ChildReports::ChildReports() {
  const std::string options = join_words(environment_options());
  if (const char* inherited = std::getenv(root_variable)) {
    const std::string text = inherited;
    path_ = text.substr(0, text.find(' '));
    if (is_open()) {
      has_roots_options_ = text == path_ + ' ' + options;
      return;
    }
  }
  root_ = getpid();
  path_ = fmt::format("/proc/{}/fd/{}", root_, memfd_create(file_name, MFD_CLOEXEC));
  setenv(root_variable, (path_ + ' ' + options).c_str(), 1);
}

// The root may have ended, or closed the descriptor. Its numbers may then stand for another file.
bool ChildReports::is_open() const {
  std::error_code error;
  return std::filesystem::read_symlink(path_, error).native().find(fmt::format("memfd:{}", file_name)) !=
         std::string::npos;
}

// One write, so that the reports of two children cannot mix.
void ChildReports::send(const Entry& entry) const {
  if (getpid() == root_ || !is_open()) return;
  Report report;
  report.add(entry);
  const std::string text = render_json(report) + '\0';
  const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (write(file, text.data(), text.size()) < 0)
    std::perror("warpsan: cannot pass a finding to the parent process");
  close(file);
}

std::vector<Entry> ChildReports::receive() const {
  std::vector<Entry> entries;
  if (getpid() != root_ || !is_open()) return entries;
  std::ifstream file(path_, std::ios::binary);
  for (std::string text; std::getline(file, text, '\0');)
    if (const std::optional<Report> report = read_json(text))
      entries.insert(entries.end(), report->entries().begin(), report->entries().end());
  return entries;
}

}  // namespace warpsan
