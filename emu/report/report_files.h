// The report files that the options ask for.
//
// Invariant: a file never holds the report of an earlier run once this object exists.
#pragma once

#include <filesystem>

#include "model/options.h"
#include "report/report.h"

namespace warpsan {

class ReportFiles {
 public:
  // Throws UsageError if one cannot be written. Later changes of the working folder do not matter.
  explicit ReportFiles(const Options& options);

  // May be called while the program runs, so that a killed process leaves its findings behind. A pipe or a
  // device gets only the final report. Says so on stderr, and returns false, if writing fails.
  [[nodiscard]] bool write(const Report& report) const;

 private:
  std::filesystem::path json_;
  bool is_stream_ = false;
};

}  // namespace warpsan
