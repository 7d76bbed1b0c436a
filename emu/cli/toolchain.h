// The one way from sources to a checked program: clang for each side, warpsan-lower, the linker.
#pragma once

#include "cli/cache.h"
#include "cli/cccl.h"
#include "cli/nvcc_flags.h"
#include "cli/process.h"

namespace warpsan {

// A tool has failed, and its messages are on stderr.
struct BuildFailed {};

// Any number of threads may use one. `build` must outlive it.
class Toolchain {
 public:
  explicit Toolchain(const Build& build);

  // Each of these returns the files that it read, and throws BuildFailed.
  Words compile(const Input& source, const fs::path& object) const;
  Words preprocess(const Input& source, const fs::path& output) const;
  Words link(const Words& objects, const fs::path& output) const;

  void archive(const Words& objects, const fs::path& output) const;

  // For device code with no host code: clang, to which the caller adds its input and output, and
  // warpsan-lower.
  [[nodiscard]] Command device_front_end(const Input& source) const;
  [[nodiscard]] Words lowering() const;

  // All that decides the result, but for the files that are read.
  [[nodiscard]] Digest digest_of_compile(const Input& source) const;
  [[nodiscard]] Digest digest_of_link(const Words& objects) const;

 private:
  enum class Side : std::uint8_t { host, device };

  [[nodiscard]] Words source_flags(const Input& source) const;
  [[nodiscard]] Words front_end(const Input& source, Side side) const;
  [[nodiscard]] Words precompiled_header(const Input& source, Side side) const;
  [[nodiscard]] Words linking(const Words& objects) const;

  // Runs clang on each side of `source` at once, with the words that `finish` gives for that side.
  Words run_front_ends(const Input& source, const TemporaryFolder& work,
                       const std::function<Words(Side)>& finish) const;
  [[nodiscard]] bool succeeds(const Command& command) const;
  void run(const Words& words) const;

  const Build& build_;
  Cccl cccl_;
};

// Stands for the compilers, and so changes when any product would.
const Digest& tools_digest();

// The words that link the runtime.
Words runtime_libraries();

// `warpsan lower-kernel DIGEST KEY RUNTIME FLAGS...`, which the runtime calls with a file's device bitcode on
// stdin. Prints the path of a shared library with that kernel. See abi/deferred.h.
int lower_kernel(const Words& words);

}  // namespace warpsan
