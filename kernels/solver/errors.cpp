#include "errors.h"

std::string& bicgstab::last_error() {
  thread_local std::string message;
  return message;
}

const char* bicgstab_last_error() { return bicgstab::last_error().c_str(); }

const char* bicgstab_status_name(bicgstab_status status) {
  switch (status) {
    case BICGSTAB_OK:
      return "converged";
    case BICGSTAB_ITERATION_LIMIT:
      return "iteration limit";
    case BICGSTAB_BREAKDOWN:
      return "breakdown";
    case BICGSTAB_STAGNATION:
      return "stagnation";
    case BICGSTAB_BAD_INPUT:
      return "bad input";
    case BICGSTAB_SYSTEM_ERROR:
      return "system error";
  }
  return "unknown status";
}
