// What only reports need to know about the sites of a module.
#pragma once

#include <cstdint>

#include "abi/module.h"

namespace warpsan::abi {

struct Frame {
  SourceLocation where;
  const char* function;
};

struct SiteNote {
  Table<const char* const> functions;  // That of the site's line, then those of its callers.
  std::uint64_t deliberate;            // Nonzero inside WARPSAN_DELIBERATE_RACE.
  Table<const Frame> inside;  // The calls in a dependency that the site's line led to, innermost first.
};

}  // namespace warpsan::abi

// Each object file calls this before any of the program's constructors. The notes are in the order of the
// sites.
extern "C" void __warpsan_register_notes(const warpsan::abi::Module* module,
                                         const warpsan::abi::Table<const warpsan::abi::SiteNote>* notes);
