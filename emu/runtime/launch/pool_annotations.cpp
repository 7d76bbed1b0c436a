#include "runtime/launch/pool_annotations.h"

#include <fmt/core.h>

#include "api/cudart/call.h"
#include "api/cudart/memory.h"
#include "runtime/context/modules.h"
#include "runtime/launch/launch_state.h"

namespace warpsan {
namespace {

std::shared_ptr<Pieces>& newest() {
  static auto* const pieces = new std::shared_ptr<Pieces>;
  return *pieces;
}

// Launches keep the old ones.
std::map<std::uintptr_t, Piece>& pieces_to_change() {
  if (newest().use_count() != 1)
    newest() = std::make_shared<Pieces>(newest() != nullptr ? *newest() : Pieces());
  return newest()->by_address;
}

Allocation& pool_of(const Piece& piece) { return *static_cast<Allocation*>(piece.region.allocation); }

bool outlived_pool(const Piece& piece) {
  return pool_of(piece).freed || pool_of(piece).serial != piece.pool_serial;
}

// Whatever it overlaps has been taken back, as when a whole pool is reset.
void add_piece(const void* pointer, std::size_t size) {
  if (pointer == nullptr || size == 0) return;
  Allocation* pool = api::locate(pointer, size, "the piece");
  if (pool == nullptr) return;  // One allocator may serve host memory too.
  const auto begin = reinterpret_cast<std::uintptr_t>(pointer);
  std::map<std::uintptr_t, Piece>& pieces = pieces_to_change();
  auto first = pieces.lower_bound(begin);
  if (first != pieces.begin() && std::prev(first)->first + std::prev(first)->second.size > begin) --first;
  pieces.erase(first, pieces.lower_bound(begin + size));
  abi::Region region{};
  region.begin = begin;
  region.allocation = pool;
  pieces.emplace(begin, Piece{region, size, pool->serial, api::call_site()});
}

void free_piece(const void* pointer) {
  const auto begin = reinterpret_cast<std::uintptr_t>(pointer);
  std::map<std::uintptr_t, Piece>& pieces = pieces_to_change();
  const auto found = pieces.find(begin);
  if (found == pieces.end() || outlived_pool(found->second)) return;
  api::require(!found->second.freed, "this piece has been freed already");
  found->second.freed = true;
  found->second.freed_at = api::call_site();
}

void describe(Finding& finding, const check::LaunchReport& report, const check::Actor& actor,
              const Piece& piece, std::int64_t offset, std::uint64_t size) {
  const abi::Site& site = report.site(actor.site);
  const std::string place = fmt::format("byte {} of a {}-byte piece of a pool", offset, piece.size);
  finding.message =
      fmt::format("{}-byte {} of {} {}", size, check::access_name(site),
                  site.variable != nullptr ? fmt::format("`{}` ({})", site.variable, place) : place,
                  piece.freed ? "after it was freed" : "is out of bounds");
  finding.at(report.where(actor.site), check::role_of(site), "by " + report.thread_name(actor.thread));
  finding.at(piece.freed_at, "free", "freed here");
  finding.at(piece.allocated_at, "allocation", "cut from the pool here");
  finding.why = "the pool is " + pool_of(piece).describe();
}

}  // namespace

const Piece* Pieces::find(std::uintptr_t address) const {
  const auto after = by_address.upper_bound(address);
  if (after == by_address.begin()) return nullptr;
  const auto& [begin, piece] = *std::prev(after);
  return address - begin < piece.size + (piece.freed ? 0 : 1) && !outlived_pool(piece) ? &piece : nullptr;
}

std::shared_ptr<const Pieces> current_pieces() { return newest(); }

const abi::Region* check_piece(abi::Thread* thread, const abi::Region* region, const void* address,
                               std::uint64_t size, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  Launch::State& launch = *block.launch.load(std::memory_order_relaxed);
  const std::map<std::uintptr_t, Piece>& pieces = launch.config.pieces->by_address;
  const auto found = region != nullptr ? pieces.find(region->begin) : pieces.end();
  if (found == pieces.end() || &found->second.region != region) return region;

  const Piece& piece = found->second;
  const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(address) - region->begin;
  const bool widened = (launch.report.site(SiteId{site}).flags & abi::access::widened) != 0;
  const std::uint64_t needed = widened ? 1 : size;
  const bool fits = (offset <= piece.size && needed <= piece.size - offset) || (widened && -offset < size);
  if (fits && !piece.freed) return &launch.region_of(pool_of(piece));

  const check::Actor actor = block.actor(thread, site);
  launch.report.add(piece.freed ? Kind::use_after_free : Kind::out_of_bounds, actor, actor.site,
                    [&](Finding& finding) {
                      describe(finding, launch.report, actor, piece, static_cast<std::int64_t>(offset), size);
                    });
  block.fail(thread, Fault::illegal_address);
}

}  // namespace warpsan

extern "C" void __warpsan_pool_alloc(const void* piece, std::size_t bytes) {
  warpsan::api::call([&] { warpsan::add_piece(piece, bytes); }, "WARPSAN_POOL_ALLOC");
}

extern "C" void __warpsan_pool_free(const void* piece) {
  warpsan::api::call([&] { warpsan::free_piece(piece); }, "WARPSAN_POOL_FREE");
}
