#include "api/library/backing_library.h"

#include <dlfcn.h>

#include "api/library/operands.h"

namespace warpsan::api::library {

BackingLibrary::BackingLibrary(const char* name, const char* package,
                               std::initializer_list<const char*> files, const char* symbol)
    : name_(name),
      advice_(fmt::format("is needed, and {} cannot be loaded; install Debian's package {}", *files.begin(),
                          package)) {
  for (const char* file : files) {
    void* loaded = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (loaded == nullptr || dlsym(loaded, symbol) == nullptr) continue;
    handle_ = loaded;
    break;
  }
}

void BackingLibrary::require_loaded() const {
  if (handle_ != nullptr) return;
  report(Kind::unsupported, call_actor(), name_, advice_);
  throw ApiError{cudaErrorNotSupported, {}};
}

void* BackingLibrary::find(const char* symbol) const { return handle_ ? dlsym(handle_, symbol) : nullptr; }

}  // namespace warpsan::api::library
