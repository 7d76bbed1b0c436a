#include "runtime/modules/library.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <span>
#include <vector>

namespace warpsan {
namespace {

constinit std::atomic<bool> has_exit_begun = false;

// In the order in which they were loaded.
std::vector<Library> loaded_libraries() {
  std::vector<Library> libraries;
  const auto add = [](dl_phdr_info* object, std::size_t, void* list) {
    Library library{UINTPTR_MAX, 0};
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      library.begin = std::min(library.begin, object->dlpi_addr + segment.p_vaddr);
      library.end = std::max(library.end, object->dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    static_cast<std::vector<Library>*>(list)->push_back(library);
    return 0;
  };
  dl_iterate_phdr(add, &libraries);
  return libraries;
}

}  // namespace

// dlopen() makes a library's symbols global only after its constructors have run.
bool is_loaded_with_program() { return dlsym(dlopen(nullptr, RTLD_LAZY), "__warpsan_watched") != nullptr; }

// If the runtime came later, none of the program's own libraries holds a module.
std::size_t count_permanent_libraries() { return is_loaded_with_program() ? loaded_libraries().size() : 0; }

Library library_holding(const void* address, std::size_t permanent_libraries) {
  const std::vector<Library> libraries = loaded_libraries();
  for (std::size_t index = permanent_libraries; index < libraries.size(); ++index) {
    if (!libraries[index].contains(address)) continue;
    // Exit handlers run newest first, and the one that runs the destructors of libraries is older than
    // main().
    std::atexit([] { has_exit_begun = true; });
    return libraries[index];
  }
  return {};
}

bool is_process_exiting() { return has_exit_begun; }

}  // namespace warpsan
