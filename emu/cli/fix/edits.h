// Changes to the user's files, held in memory.
#pragma once

#include <map>

#include "cli/files.h"
#include "report/report.h"
#include "report/source/gaps.h"

namespace warpsan::fix {

// One step, such as a barrier with the braces that it needs. Offsets are those of the unchanged files.
using Edit = std::vector<Replacement>;

// Puts a statement into a gap, on a line of its own where the code around it is laid out that way.
Edit insertion(const source::Gap& gap, const std::string& statement);
Replacement replacement(const source::File& file, source::Span span, std::string text);

class Draft {
 public:
  // `edits` must not overlap, but for insertions.
  Draft(const std::vector<Edit>& edits, source::Sources& sources);

  [[nodiscard]] const std::map<std::string, std::string>& texts() const { return texts_; }
  [[nodiscard]] const std::vector<Replacement>& replacements() const { return replacements_; }
  // Moves the places of a finding from the changed files to the unchanged ones.
  void map_back(Finding& finding) const;

  // For `patch -p1`.
  [[nodiscard]] std::string diff() const;
  // Throws UsageError, and changes nothing, if a file is read-only or has changed since it was read.
  void apply() const;

 private:
  template <class Frame>
  void map_back(Frame& frame) const;

  source::Sources& sources_;
  std::vector<Replacement> replacements_;  // By file and offset.
  std::map<std::string, std::string> texts_;
};

// Whether one replaces text that the other changes too, or both insert the same at one place.
bool clash(const Edit& a, const Edit& b);

}  // namespace warpsan::fix
