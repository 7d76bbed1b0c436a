// `warpsan doctor`: what this machine has of the things that warpsan uses, and how to get the rest.
#pragma once

namespace warpsan {

// Returns 0 if programs can be compiled, whatever else is missing.
int doctor();

}  // namespace warpsan
