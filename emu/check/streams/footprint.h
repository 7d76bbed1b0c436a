// The bytes of global memory that one worker has touched, by site, for the check of races between streams.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "model/events.h"

namespace warpsan::check {

class Footprint {
 public:
  struct Run {
    SiteId site;
    std::uintptr_t address;
    std::size_t size;
  };

  void add(SiteId site, std::uintptr_t address, std::size_t size);
  // Takes over all that `other` holds.
  void absorb(Footprint& other);
  // Empties the footprint.
  std::vector<Run> take_runs();

 private:
  static constexpr std::size_t page_size = 4096;
  using Page = std::array<std::uint64_t, page_size / 64>;  // A bit for each byte.
  using Key = std::pair<SiteId, std::uintptr_t>;

  std::map<Key, Page> pages_;
  std::array<std::pair<Key, Page*>, 256> recent_{};
};

}  // namespace warpsan::check
