// Exceptions become a status and a message at the C interface.
#pragma once

#include <stdexcept>
#include <string>

#include "bicgstab.h"

namespace bicgstab {

struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string& last_error();

template <class Body>
bicgstab_status guarded(Body body) {
  last_error().clear();
  try {
    return body();
  } catch (const BadInput& error) {
    last_error() = error.what();
    return BICGSTAB_BAD_INPUT;
  } catch (const std::exception& error) {
    last_error() = error.what();
    return BICGSTAB_SYSTEM_ERROR;
  }
}

}  // namespace bicgstab
