// Makes a device the calling thread's for a while, as a library does that works on several.
#pragma once

#include <utility>

#include "runtime/context/devices.h"

namespace warpsan::api::library {

class DeviceScope {
 public:
  explicit DeviceScope(int device) : before_(std::exchange(runtime::current_device(), device)) {}
  ~DeviceScope() { runtime::current_device() = before_; }

 private:
  int before_;
};

}  // namespace warpsan::api::library
