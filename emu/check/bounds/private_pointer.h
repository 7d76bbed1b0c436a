// A pointer into one process's own memory that has got to where others look: another rank, or the device.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "model/finding.h"

namespace warpsan::check {

struct Mapping {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  bool is_shared = false;
  const char* name = "memory";  // Or "heap", "stack", "static data".
};

// The one of this process that holds the address; empty if none does.
std::optional<Mapping> mapping_in(pid_t process, std::uintptr_t address);

// A word of some memory, whose value is a pointer.
struct HeldPointer {
  std::size_t offset = 0;
  std::uintptr_t value = 0;
  bool is_in_vector = false;  // With the two words after it, it looks like a std::vector.
};

HeldPointer pointer_at(std::span<const std::byte> memory, std::size_t offset);

// The word from which `address` was most likely computed: the nearest at or a little below it.
std::optional<HeldPointer> find_pointer_to(std::span<const std::byte> memory, std::uintptr_t address);

// Fills in the finding's `why`. `holder` names the memory, `owner` is "rank 0" or "the host", and `follower`
// is who cannot reach its `region`.
void explain_private_pointer(Finding& finding, const HeldPointer& pointer, const std::string& holder,
                             const std::string& owner, const char* region, const std::string& follower);

}  // namespace warpsan::check
