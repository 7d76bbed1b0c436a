// The executable or shared library that a module lies in, and what the dynamic loader can do to it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpsan {

// The addresses that dlclose() may unmap. There are none for what was loaded with the program.
struct Library {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  [[nodiscard]] bool is_permanent() const { return begin == end; }
  [[nodiscard]] bool contains(const void* pointer) const {
    return reinterpret_cast<std::uintptr_t>(pointer) - begin < end - begin;
  }
};

// False if dlopen() is bringing the runtime into a process that is in the middle of its work. Ask while the
// runtime's constructors run.
bool is_loaded_with_program();

// How many of the loader's objects, from the first on, can never be unloaded. Ask at the same time.
std::size_t count_permanent_libraries();

Library library_holding(const void* address, std::size_t permanent_libraries);

// A library's destructors run both at dlclose() and at exit(). This tells them apart, for a library that
// library_holding() has found not to be permanent.
bool is_process_exiting();

}  // namespace warpsan
