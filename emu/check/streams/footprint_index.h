// Finds the operations that may have touched some addresses, without a look at all of them.
//
// A footprint is filed under a few spans that hold its bytes. A span of up to 2^n bytes goes by n and by the
// aligned block of that size in which it starts, so it can only reach into that block and the next.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "model/stream_order.h"

namespace warpsan {

class FootprintIndex {
 public:
  // `touches` are in address order.
  void add(StreamEpoch epoch, std::span<const Touch> touches);
  // Those that `clock` does not cover, by timeline and then from the latest back. Some may have been
  // forgotten since.
  [[nodiscard]] std::vector<StreamEpoch> near(std::span<const Touch> touches, const StreamClock& clock) const;
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  // The span's n and block, and the operation's timeline and tick.
  std::set<std::tuple<unsigned, std::uintptr_t, std::size_t, std::uint64_t>> entries_;
  std::uint64_t sizes_ = 0;  // A bit for each n in use.
};

}  // namespace warpsan
