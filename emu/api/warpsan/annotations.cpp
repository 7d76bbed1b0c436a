// The host functions behind <warpsan/annotations.h>.
#include "runtime/context/context.h"
#include "runtime/launch/pool_annotations.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

// Launches keep the old ones.
PoolAnnotations& annotations_to_change() {
  std::shared_ptr<PoolAnnotations>& newest = context().pool_annotations;
  if (newest.use_count() != 1)
    newest = std::make_shared<PoolAnnotations>(newest != nullptr ? *newest : PoolAnnotations());
  return *newest;
}

// Whatever it overlaps has been taken back, as when a whole pool is reset.
void annotate_allocation(const void* pointer, std::size_t size) {
  if (pointer == nullptr || size == 0) return;
  Allocation* pool = locate(pointer, size, "the piece");
  if (pool == nullptr) return;  // One allocator may serve host memory too.
  const auto begin = reinterpret_cast<std::uintptr_t>(pointer);
  PoolAnnotations& annotations = annotations_to_change();
  auto first = annotations.lower_bound(begin);
  if (first != annotations.begin() && std::prev(first)->first + std::prev(first)->second.size > begin)
    --first;
  annotations.erase(first, annotations.lower_bound(begin + size));
  abi::Region region{};
  region.begin = begin;
  region.allocation = pool;
  annotations.emplace(begin, PoolAnnotation{region, size, pool->serial, call_site()});
}

void annotate_free(const void* pointer) {
  const auto begin = reinterpret_cast<std::uintptr_t>(pointer);
  PoolAnnotations& annotations = annotations_to_change();
  const auto found = annotations.find(begin);
  if (found == annotations.end() || has_outlived_pool(found->second)) return;
  require(!found->second.freed, "this piece has been freed already");
  found->second.freed = true;
  found->second.freed_at = call_site();
}

}  // namespace

extern "C" void __warpsan_pool_alloc(const void* pointer, std::size_t bytes) {
  call([&] { annotate_allocation(pointer, bytes); }, "WARPSAN_POOL_ALLOC");
}

extern "C" void __warpsan_pool_free(const void* pointer) {
  call([&] { annotate_free(pointer); }, "WARPSAN_POOL_FREE");
}
