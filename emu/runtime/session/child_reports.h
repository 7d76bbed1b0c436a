// Brings the findings of the program's child processes into its own report.
//
// The first process on warpsan, the *root*, keeps a file in memory and names it in an environment variable.
// Any process that it forks or starts, however indirectly, appends its findings there, and the root takes
// them when it ends.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "report/report.h"

namespace warpsan {

class ChildReports {
 public:
  ChildReports();

  // Whether this process was started with the root's own options, whose report files it must leave alone.
  [[nodiscard]] bool has_roots_options() const { return has_roots_options_; }

  // Each does nothing in the wrong process.
  void send(const Entry& entry) const;
  [[nodiscard]] std::vector<Entry> receive() const;

 private:
  [[nodiscard]] bool is_open() const;

  std::string path_;
  pid_t root_ = 0;  // Known only in the root and its forks.
  bool has_roots_options_ = false;
};

}  // namespace warpsan
