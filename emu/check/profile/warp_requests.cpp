#include "check/profile/warp_requests.h"

#include <algorithm>

namespace warpsan::check {
namespace {

constexpr unsigned bank_bytes = 4;
constexpr unsigned bytes_per_pass = 128;
constexpr unsigned sector_bytes = 32;

// The aligned pieces of memory that some lanes touch, each once.
class Pieces {
 public:
  Pieces(const Request& request, LaneMask lanes, unsigned piece_bytes) {
    for_each_lane(lanes, [&](unsigned lane) { numbers_[size_++] = request.addresses[lane] / piece_bytes; });
    std::sort(numbers_.begin(), numbers_.begin() + size_);
    size_ = std::unique(numbers_.begin(), numbers_.begin() + size_) - numbers_.begin();
  }

  [[nodiscard]] const std::uintptr_t* begin() const { return numbers_.data(); }
  [[nodiscard]] const std::uintptr_t* end() const { return numbers_.data() + size_; }
  [[nodiscard]] unsigned size() const { return size_; }

 private:
  std::array<std::uintptr_t, abi::warp_size> numbers_;
  unsigned size_ = 0;
};

// Whether each lane reads what lane ^ `distance` does, if that takes part.
bool reads_in_pairs(const Request& request, unsigned distance) {
  bool paired = !request.writes;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const unsigned partner = lane ^ distance;
    paired &= (request.lanes >> partner & 1) == 0 || request.addresses[lane] == request.addresses[partner];
  });
  return paired;
}

}  // namespace

unsigned bank_conflicts(const Request& request) {
  // A wide access covers neighbouring banks, which conflict together, and is served to a half or a quarter of
  // the warp at a time. Only lanes of one such group can conflict.
  const unsigned width = std::max(request.size, bank_bytes);
  const unsigned banks = bytes_per_pass / width;
  const bool paired = width > bank_bytes && (reads_in_pairs(request, 1) || reads_in_pairs(request, 2));
  const unsigned group = paired ? 2 * banks : banks;

  unsigned conflicts = 0;
  for (unsigned first = 0; first < abi::warp_size; first += group) {
    const LaneMask lanes = request.lanes & ~LaneMask{0} >> (abi::warp_size - group) << first;
    std::array<unsigned, abi::warp_size> rows{};
    for (const std::uintptr_t piece : Pieces(request, lanes, width)) ++rows[piece % banks];
    if (lanes != 0) conflicts += std::ranges::max(rows) - 1;
  }
  return conflicts;
}

unsigned sectors(const Request& request) { return Pieces(request, request.lanes, sector_bytes).size(); }

unsigned ideal_sectors(const Request& request) {
  return (distinct_addresses(request) * request.size + sector_bytes - 1) / sector_bytes;
}

unsigned distinct_addresses(const Request& request) { return Pieces(request, request.lanes, 1).size(); }

}  // namespace warpsan::check
