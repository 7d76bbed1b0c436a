#include "check/streams/footprint.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace warpsan::check {

void Footprint::add(SiteId site, std::uintptr_t address, std::size_t size) {
  for (const std::uintptr_t end = address + size; address < end;) {
    const Key key{site, address / page_size};
    auto& [recent_key, page] = recent_[(std::size_t{number(site)} * 37 + key.second) % recent_.size()];
    if (page == nullptr || recent_key != key) page = &pages_[recent_key = key];
    const std::size_t count = std::min(64 - address % 64, end - address);
    (*page)[address % page_size / 64] |= ~std::uint64_t{0} >> (64 - count) << address % 64;
    address += count;
  }
}

void Footprint::absorb(Footprint& other) {
  pages_.merge(other.pages_);
  for (const auto& [key, page] : other.pages_)
    std::ranges::transform(pages_[key], page, pages_[key].begin(), std::bit_or());
  other.pages_.clear();
  other.recent_ = {};
}

std::vector<Footprint::Run> Footprint::take_runs() {
  std::vector<Run> runs;
  for (const auto& [key, page] : pages_)
    for (std::size_t word = 0; word < page.size(); ++word)
      for (std::uint64_t bits = page[word]; bits != 0; bits &= bits + (bits & -bits)) {
        const int first = std::countr_zero(bits);
        const Run run{key.first, key.second * page_size + word * 64 + first,
                      static_cast<std::size_t>(std::countr_one(bits >> first))};
        if (!runs.empty() && runs.back().site == run.site &&
            runs.back().address + runs.back().size == run.address)
          runs.back().size += run.size;
        else
          runs.push_back(run);
      }
  pages_.clear();
  recent_ = {};
  return runs;
}

}  // namespace warpsan::check
