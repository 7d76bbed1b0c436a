#include "api/dense/fortran.h"

#include "api/library/backing_library.h"

namespace warpsan::api::dense {
namespace {

const BackingLibrary& system_blas() {
  static const BackingLibrary& library = *new BackingLibrary("the system's BLAS", "libopenblas0-serial",
                                                             {"libopenblas.so.0", "libblas.so.3"}, "sgemm_");
  return library;
}

const BackingLibrary& system_lapack() {
  static const BackingLibrary& library = *new BackingLibrary(
      "the system's LAPACK", "libopenblas0-serial", {"libopenblas.so.0", "liblapack.so.3"}, "ssyevd_");
  return library;
}

}  // namespace

void require_blas() { system_blas().require_loaded(); }

void require_lapack() { system_lapack().require_loaded(); }

void* find_routine(Type type, std::string_view name) {
  const char letter = type == type_S ? 's' : type == type_D ? 'd' : type == type_C ? 'c' : 'z';
  const std::string symbol = fmt::format("{}{}_", letter, name);
  void* routine = system_blas().find(symbol.c_str());
  return routine != nullptr ? routine : system_lapack().find(symbol.c_str());
}

}  // namespace warpsan::api::dense
