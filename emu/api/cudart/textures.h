// Texture references, as launches need them.
#pragma once

namespace warpsan::api {

// A launch uses the settings that each bound reference has at the time. This may wait.
void renew_texture_references();

}  // namespace warpsan::api
