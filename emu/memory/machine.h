// What this machine lets the process have.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace warpsan {

// Its memory, or less where the process's cgroup or one above that has a limit. Tests give another `root`.
std::size_t usable_memory(const std::filesystem::path& root = "/");

// That of `ulimit -v`, if there is one.
std::optional<std::size_t> address_space_limit();

}  // namespace warpsan
