// Where in the user's host code the program has crashed.
#pragma once

#include <string>

namespace warpsan {

// For the signal handler of the crashing thread.
void remember_crash_stack();
// "main.cu:12", or empty if no frame has a line outside the system's headers.
std::string crash_place();

}  // namespace warpsan
