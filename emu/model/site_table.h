// Every site of the program, by its number.
//
// Invariant: entries never move, so workers may read while a library that is being loaded adds its own.
#pragma once

#include <optional>
#include <vector>

#include "abi/cell.h"
#include "abi/module.h"
#include "model/events.h"

namespace warpsan {

class SiteTable {
 public:
  // For the accesses behind a summary, whose own sites are not known.
  static constexpr SiteId some_read{1}, some_write{2};

  SiteTable() {
    sites_.reserve(abi::max_sites);
    sites_.assign({&nowhere, &any_read, &any_write});
  }

  // Returns the number of the first, or nothing if a cell could not name them all.
  std::optional<SiteId> add(abi::Table<const abi::Site> sites) {
    if (sites_.size() + sites.count > abi::max_sites) return std::nullopt;
    const auto first = static_cast<SiteId>(sites_.size());
    for (const abi::Site& site : sites) sites_.push_back(&site);
    return first;
  }

  const abi::Site& operator[](SiteId id) const { return *sites_[number(id)]; }

 private:
  static constexpr abi::Site nowhere{};
  static constexpr abi::Site any_read{{}, nullptr, nullptr, nullptr, abi::access::reads, 0, 0, 0};
  static constexpr abi::Site any_write{{}, nullptr, nullptr, nullptr, abi::access::writes, 0, 0, 0};
  std::vector<const abi::Site*> sites_;
};

}  // namespace warpsan
