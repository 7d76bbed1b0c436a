// What the plugin tells warpsan-lower through the device's IR.
#pragma once

namespace warpsan::dialect {

// The section of a host function that device code names. It has no code for the device.
inline constexpr const char* host_function_section = "warpsan.host";

}  // namespace warpsan::dialect
