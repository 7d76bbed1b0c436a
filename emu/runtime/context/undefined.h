// Undefined values outside kernels: on their way to the host, and in library routines. See abi/values.h.
#pragma once

#include <string>

#include "memory/allocation.h"
#include "model/finding.h"

namespace warpsan::runtime {

// Reports the undefined results of kernels among these bytes, which `taker` gives to the host at `where`.
void check_arrival(const Allocation& allocation, std::size_t offset, std::size_t size,
                   const abi::SourceLocation* where, const std::string& taker);

// `finding` says how the routine that is called at `call` reads unwritten bytes.
OriginId origin_in_routine(const abi::SourceLocation* call, Finding finding);
// `note` stands beside the use at `where`.
void report_use(ByteShadow shadow, const abi::SourceLocation* where, const std::string& note);

}  // namespace warpsan::runtime
