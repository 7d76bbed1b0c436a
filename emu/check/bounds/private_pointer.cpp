#include "check/bounds/private_pointer.h"

#include <fmt/core.h>

#include <cinttypes>
#include <cstdio>
#include <fstream>

namespace warpsan::check {
namespace {

constexpr std::size_t word_size = sizeof(std::uintptr_t);
constexpr std::uintptr_t lowest_pointer = 1 << 16;
constexpr std::uintptr_t longest_reach = 1 << 30;

// Others may be writing it.
std::uintptr_t word_at(std::span<const std::byte> memory, std::size_t offset) {
  if (offset + word_size > memory.size()) return 0;
  return __atomic_load_n(reinterpret_cast<const std::uintptr_t*>(memory.data() + offset), __ATOMIC_RELAXED);
}

}  // namespace

std::optional<Mapping> mapping_in(pid_t process, std::uintptr_t address) {
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    Mapping mapping;
    char rights[5] = {};
    if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %4s", &mapping.begin, &mapping.end, rights) !=
            3 ||
        address < mapping.begin || address >= mapping.end)
      continue;
    mapping.is_shared = rights[3] == 's';
    if (line.find('/') != std::string::npos) mapping.name = "static data";
    if (line.ends_with("[heap]")) mapping.name = "heap";
    if (line.ends_with("[stack]")) mapping.name = "stack";
    return mapping;
  }
  return std::nullopt;
}

HeldPointer pointer_at(std::span<const std::byte> memory, std::size_t offset) {
  const std::uintptr_t begin = word_at(memory, offset), end = word_at(memory, offset + word_size),
                       capacity = word_at(memory, offset + 2 * word_size);
  return {offset, begin, begin < end && end <= capacity && capacity - begin <= 2 * (end - begin)};
}

std::optional<HeldPointer> find_pointer_to(std::span<const std::byte> memory, std::uintptr_t address) {
  std::optional<HeldPointer> best;
  const std::size_t first = -reinterpret_cast<std::uintptr_t>(memory.data()) % word_size;
  for (std::size_t offset = first; offset + word_size <= memory.size(); offset += word_size) {
    const std::uintptr_t word = word_at(memory, offset);
    if (word >= lowest_pointer && address - word < longest_reach && (!best || word > best->value))
      best = pointer_at(memory, offset);
  }
  return best;
}

void explain_private_pointer(Finding& finding, const HeldPointer& pointer, const std::string& holder,
                             const std::string& owner, const char* region, const std::string& follower) {
  finding.why =
      fmt::format("byte {} of {} holds a pointer into the private {} of {}, which {} cannot reach\n{}",
                  pointer.offset, holder, region, owner, follower,
                  pointer.is_in_vector
                      ? "it looks like a std::vector, which holds only pointers: its elements are not there"
                      : "only the pointer is there, and not what it points to");
}

}  // namespace warpsan::check
