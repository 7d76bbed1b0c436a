// Demangled names as a person would write them.
#pragma once

#include <string>

namespace warpsan::compiler {

// Drops the namespaces that nobody types, and calls a lambda a lambda. If the name is long even so, template
// arguments become "...", innermost first.
std::string readable_name(std::string demangled);

}  // namespace warpsan::compiler
