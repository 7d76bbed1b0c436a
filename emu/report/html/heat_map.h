// The profile beside the source, with the lines that waste most shaded darkest.
#pragma once

#include "model/profile.h"
#include "report/html/listing.h"

namespace warpsan::page {

// One section for each kernel, with the ids "kernel-1" and up.
Html draw_heat_maps(const Profile& profile, Listings& listings);

}  // namespace warpsan::page
