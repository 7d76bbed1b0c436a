// The report files that the options ask for.
//
// Invariant: a file never holds the report of an earlier run once this object exists. Suppressions are only
// ever added to.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "model/options.h"
#include "report/report.h"

namespace warpsan {

class ReportFiles {
 public:
  // Throws UsageError if one cannot be written, or is named for two purposes. Later changes of the working
  // folder do not matter.
  explicit ReportFiles(const Options& options);

  // May be called while the program runs, so that a killed process leaves its findings behind. A pipe or a
  // device gets only the final report. Says so on stderr, and returns false, if writing fails.
  [[nodiscard]] bool write(const Report& report) const;

 private:
  using Render = std::function<std::string(const Report&)>;
  struct File {
    std::filesystem::path path;
    bool only_grows;  // It gets the final report alone, at its end.
    Render render;
  };

  void add(const char* option, const std::string& file, Render render);
  void add_suppressions(const std::string& file);

  std::vector<File> files_;
};

}  // namespace warpsan
