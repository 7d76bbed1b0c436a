// Runs one program many times.
//
// Invariant: every run gets the same stdin and finds the same files, and only run_in_the_open() changes them.
#pragma once

#include <ctime>

#include "cli/explore/descriptors.h"
#include "cli/explore/evidence.h"
#include "cli/explore/shared_input.h"
#include "cli/explore/trace.h"
#include "cli/program.h"
#include "report/report.h"

namespace warpsan {

struct Outcome {
  Options schedule;
  int status = 0;
  Report report;
  Shown shown;
  Trace trace;
  Choices choices;

  // False if it was killed or timed out, so that what it shows is not the program's result.
  [[nodiscard]] bool is_whole() const {
    return report.ending == Ending::exited || report.ending == Ending::crashed;
  }
};

enum class Tracing : std::uint8_t { off, on };

class Runner {
 public:
  // The findings of every run are merged into `findings`, even if the run is interrupted.
  Runner(const Program& program, const Words& arguments, SharedInput& input, unsigned cores,
         Report& findings);

  // In parallel, each with its own view of the files and with its output captured.
  std::vector<Outcome> run(const std::vector<Options>& schedules, Tracing tracing);

  // With the user's own files, stdout and stderr. The outcome shows nothing.
  Outcome run_in_the_open(const Options& schedule);

  [[nodiscard]] const Program& program() const { return program_; }

 private:
  enum class Isolation : std::uint8_t { none, sandbox };

  void run_one(Outcome& outcome, unsigned jobs, Tracing tracing, Isolation isolation);
  std::vector<Outcome> run_all(const std::vector<Options>& schedules, Tracing tracing, Isolation isolation);

  const Program& program_;
  SharedInput& input_;
  unsigned cores_;
  Report& findings_;
  std::vector<int> outputs_ = descriptors_for_output();
  TemporaryFolder scratch_;
  std::time_t start_time_ = std::time(nullptr);
};

}  // namespace warpsan
