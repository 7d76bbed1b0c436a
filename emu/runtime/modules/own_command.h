// Runs the `warpsan` command that belongs to this runtime, for device code that is compiled while a program
// runs. So the program itself never links LLVM. Everything here throws std::system_error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "model/words.h"

namespace warpsan {

// A file without a name. It stays clear of the standard streams, which the program may have closed.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = {});
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string contents() const;

 private:
  int descriptor_;
};

const std::filesystem::path& runtime_library();

// Returns what it prints. Its messages go to `errors`, or else to our stderr. There is no exit status,
// because that may be lost to the program's handling of SIGCHLD.
std::string run_own_command(const Words& arguments, std::string_view input,
                            const MemoryFile* errors = nullptr);

}  // namespace warpsan
