// The PTX that each NVVM intrinsic stands for.
#pragma once

#include <span>

namespace warpsan::compiler::from_ptx {

struct NvvmSpelling {
  const char*
      intrinsic;    // A regular expression for the whole name after `llvm.nvvm.`. The first match counts.
  const char* ptx;  // \1 is a group of the match, %0 the first argument, and d and p are the results.
};

std::span<const NvvmSpelling> nvvm_spellings();

}  // namespace warpsan::compiler::from_ptx
