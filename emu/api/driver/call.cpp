#include "api/driver/call.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "api/driver/contexts.h"
#include "runtime/context/context.h"

namespace warpsan::driver {
namespace {

// The two APIs number their errors alike, but the runtime has more.
CUresult result_of(cudaError_t code) {
  const auto same = static_cast<CUresult>(code);
  switch (code) {
    case cudaErrorInvalidSymbol:
      return CUDA_ERROR_NOT_FOUND;
    case cudaErrorInvalidDeviceFunction:
      return CUDA_ERROR_INVALID_HANDLE;
    default:
      return name_of_result(same) ? same : CUDA_ERROR_INVALID_VALUE;
  }
}

// "cuMemAlloc_v2" gives "cuMemAlloc", which is what the program wrote. The name lasts for ever.
const char* plain_name(const char* symbol) {
  const std::string_view name = symbol;
  const std::size_t suffix = name.find('_');
  if (suffix == std::string_view::npos) return symbol;
  static std::mutex mutex;
  static auto& names = *new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return names.emplace(name.substr(0, suffix)).first->c_str();
}

void require_prerequisites(Needs needs) {
  runtime::require(runtime::context().is_initialized, cudaErrorInitializationError,
                   "cuInit has not been called");
  if (needs == Needs::context) require_current_context();
}

}  // namespace

const char* name_of_result(CUresult result) {
  struct Entry {
    CUresult result;
    const char* name;
  };
  static constexpr Entry entries[] = {
#define WARPSAN_RESULT(name, value) {name, #name},
#include "include/warpsan/driver/results.inc"
#undef WARPSAN_RESULT
  };
  const Entry* found = std::ranges::find(entries, result, &Entry::result);
  return found == std::end(entries) ? nullptr : found->name;
}

CUresult run(const char* symbol, Needs needs, cudaError_t (*invoke)(const void*), const void* body) {
  const runtime::OuterCall outer(plain_name(symbol),
                                 [](cudaError_t code) { return name_of_result(result_of(code)); });
  return result_of(runtime::unlocked_call([&] {
    if (needs != Needs::nothing) pass_on(runtime::call([&] { require_prerequisites(needs); }));
    return invoke(body);
  }));
}

}  // namespace warpsan::driver
