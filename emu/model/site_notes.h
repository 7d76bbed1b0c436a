// The notes on every site of the program. Any thread may call these.
#pragma once

#include "abi/site_notes.h"

namespace warpsan {

struct NotedSite {
  const abi::Site* site = nullptr;
  const abi::SiteNote* note = nullptr;
};

// The notes are in the order of the sites. Both must stay valid for the rest of the run.
void add_site_notes(const abi::Site* sites, abi::Table<const abi::SiteNote> notes);

// Both are null unless `where` is the member of a site.
NotedSite noted_site(const abi::SourceLocation* where);

}  // namespace warpsan
