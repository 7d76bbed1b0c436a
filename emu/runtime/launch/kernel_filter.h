// --kernel and --skip-kernel. The summary says what they left unchecked, so that it does not pass for clean.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "abi/module.h"

namespace warpsan {

class KernelFilter {
 public:
  // Also notes that the kernel has been launched.
  bool is_chosen_for_checks(const abi::Kernel& kernel);

  // After the last launch.
  void note_unchecked_kernels();

 private:
  std::mutex mutex_;
  std::map<std::string, bool> checked_;  // By the kernel's name.
};

}  // namespace warpsan
