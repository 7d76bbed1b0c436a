// The program that `run` and `explore` are asked about, built if it came as source.
#pragma once

#include "driver/process.h"
#include "model/options.h"

namespace warpsan {

struct Invocation {
  Options options;
  Words operands;   // nvcc's flags and the files.
  Words arguments;  // The program's own, after "--".

  // `words` follow the name of the command, and override WARPSAN_OPTIONS.
  static Invocation read(const Words& words);
};

class Program {
 public:
  // Throws UsageError or BuildFailed.
  explicit Program(const Invocation& invocation);

  // What runs it with these options.
  [[nodiscard]] Command command(const Options& options) const;

  // The same, as the user would type it.
  [[nodiscard]] std::string replay_line(const Options& options) const;

 private:
  fs::path file_;
  Words words_;
  std::string operands_;
};

}  // namespace warpsan
