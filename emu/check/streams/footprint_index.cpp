#include "check/streams/footprint_index.h"

#include <algorithm>
#include <bit>

namespace warpsan {
namespace {

constexpr std::size_t most_spans = 8;

struct Span {
  std::uintptr_t first;
  std::uintptr_t last;
};

std::vector<Span> spans_of(std::span<const Touch> touches) {
  for (std::uintptr_t gap = 1;; gap *= 16) {
    std::vector<Span> spans;
    for (const Touch& touch : touches) {
      if (spans.empty() || touch.address > spans.back().last + gap)
        spans.push_back({touch.address, touch.address});
      if (spans.size() > most_spans) break;
      spans.back().last =
          std::max(spans.back().last, touch.address + std::max<std::size_t>(touch.size, 1) - 1);
    }
    if (spans.size() <= most_spans) return spans;
  }
}

}  // namespace

void FootprintIndex::add(StreamEpoch epoch, std::span<const Touch> touches) {
  for (const Span& span : spans_of(touches)) {
    const auto n = static_cast<unsigned>(std::bit_width(span.last - span.first));
    entries_.emplace(n, span.first >> n, epoch.timeline, epoch.tick);
    sizes_ |= std::uint64_t{1} << n;
  }
}

std::vector<StreamEpoch> FootprintIndex::near(std::span<const Touch> touches,
                                              const StreamClock& clock) const {
  std::vector<StreamEpoch> found;
  for (const Span& span : spans_of(touches))
    for (std::uint64_t sizes = sizes_; sizes != 0; sizes &= sizes - 1) {
      const auto n = static_cast<unsigned>(std::countr_zero(sizes));
      auto entry = entries_.lower_bound({n, std::max<std::uintptr_t>(span.first >> n, 1) - 1, 0, 0});
      while (entry != entries_.end() && std::get<0>(*entry) == n && std::get<1>(*entry) <= span.last >> n) {
        const auto [size, block, timeline, tick] = *entry++;
        if (tick > clock[timeline])
          found.push_back({timeline, tick});
        else
          entry = entries_.lower_bound({n, block, timeline, clock[timeline] + 1});
      }
    }
  std::ranges::sort(found, {}, [](StreamEpoch each) { return std::pair(each.timeline, ~each.tick); });
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace warpsan
