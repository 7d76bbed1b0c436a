// The frame of a call in a library whose statuses say more than the runtime's error codes can.
#pragma once

#include <optional>
#include <string>

#include "include/library_types.h"
#include "runtime/context/call.h"

namespace warpsan::api::library {

using namespace runtime;

template <class Status>
struct Rejection {
  Status status;
  std::string message;  // Of the `api-error`. Empty if the status is only an answer.
};

template <class Status, class... Arguments>
void require_or(Status status, bool condition, fmt::string_view format, const Arguments&... arguments) {
  if (!condition) throw Rejection<Status>{status, fmt::vformat(format, fmt::make_format_args(arguments...))};
}

// `status_of` translates the failures that are not Rejections, and success.
template <class Status, class Body>
Status call_with_status(Status (*status_of)(cudaError_t), const Body& body, const char* name) {
  std::optional<Status> rejected;
  const cudaError_t error = library_call(
      [&] {
        try {
          body();
        } catch (const Rejection<Status>& rejection) {
          rejected = rejection.status;
          throw ApiError{cudaErrorInvalidValue, rejection.message};
        }
      },
      name);
  return rejected ? *rejected : status_of(error);
}

// For a library's GetProperty.
inline int version_part(libraryPropertyType type, int major, int minor, int patch) {
  require_enumerator(type, PATCH_LEVEL, "libraryPropertyType");
  return type == MAJOR_VERSION ? major : type == MINOR_VERSION ? minor : patch;
}

}  // namespace warpsan::api::library
