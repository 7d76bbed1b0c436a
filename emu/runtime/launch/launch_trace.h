// What --trace records beside launches.
#pragma once

#include <cstdint>
#include <string>

#include "abi/module.h"

namespace warpsan {

// The job's choice with this number went to this MPI call. `outcome` is "takes the message from rank 3".
void trace_choice(std::uint64_t number, const char* call, const abi::SourceLocation* where,
                  const std::string& outcome);

}  // namespace warpsan
