// The parts of the JSON report that only some runs have: pictures and the profile.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "model/picture.h"
#include "model/profile.h"

namespace warpsan {

nlohmann::ordered_json picture_to_json(const Picture& picture);
nlohmann::ordered_json profile_to_json(const Profile& profile);

// These throw nlohmann's exceptions. A picture of an unknown type is none.
Picture picture_from_json(const nlohmann::ordered_json& json);
Profile profile_from_json(const nlohmann::ordered_json& json);

}  // namespace warpsan
