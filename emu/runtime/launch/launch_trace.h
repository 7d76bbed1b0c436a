// What --trace writes to, and what it records beside launches.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <ostream>
#include <string>

#include "abi/module.h"

namespace warpsan {

// It is opened for its first line. Any thread may write.
class TraceFile {
 public:
  void write_line(const std::string& line);

 private:
  std::mutex mutex_;
  std::unique_ptr<std::ostream> file_;
};

// The job's choice with this number went to this MPI call. `outcome` is "takes the message from rank 3".
void trace_choice(std::uint64_t number, const char* call, const abi::SourceLocation* where,
                  const std::string& outcome);

}  // namespace warpsan
