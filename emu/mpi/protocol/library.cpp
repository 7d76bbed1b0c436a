#include "mpi/protocol/library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cctype>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <map>

namespace warpsan::mpi {
namespace {

constexpr double spin_seconds = 20e-6;
constexpr double longest_sleep_seconds = 4e-3;

// Open MPI's predefined handles are the addresses of its variables.
Handle variable(const char* name) { return {reinterpret_cast<std::uintptr_t>(dlsym(RTLD_DEFAULT, name))}; }

bool is_open_mpi() { return variable("ompi_mpi_comm_world").word != 0; }

Abi open_mpi() {
  return {.is_open_mpi = true,
          .handle_size = sizeof(void*),
          .status_size = 24,
          .status_source = 0,
          .status_ignore = 0,
          .in_place = 1,
          .any_source = -1,
          .proc_null = -2,
          .err_in_status = 18,
          .order_c = 0,
          .first_combiner = 0,
          .cart = 1,
          .graph = 2,
          .comm_world = variable("ompi_mpi_comm_world"),
          .comm_self = variable("ompi_mpi_comm_self"),
          .comm_null = variable("ompi_mpi_comm_null"),
          .request_null = variable("ompi_request_null"),
          .datatype_null = variable("ompi_mpi_datatype_null"),
          .info_null = variable("ompi_mpi_info_null"),
          .byte = variable("ompi_mpi_byte"),
          .packed = variable("ompi_mpi_packed")};
}

constexpr Abi mpich{.is_open_mpi = false,
                    .handle_size = sizeof(int),
                    .status_size = 20,
                    .status_source = 2,
                    .status_ignore = 1,
                    .in_place = UINTPTR_MAX,
                    .any_source = -2,
                    .proc_null = -1,
                    .err_in_status = 17,
                    .order_c = 56,
                    .first_combiner = 1,
                    .cart = 2,
                    .graph = 1,
                    .comm_world = {0x44000000},
                    .comm_self = {0x44000001},
                    .comm_null = {0x04000000},
                    .request_null = {0x2c000000},
                    .datatype_null = {0x0c000000},
                    .info_null = {0x1c000000},
                    .byte = {0x4c00010d},
                    .packed = {0x4c00010f}};

}  // namespace

// MPICH's header defines MPI_DUP_FN as this function, so every library with its ABI has it.
bool is_known_library() { return is_open_mpi() || dlsym(RTLD_DEFAULT, "MPIR_Dup_fn") != nullptr; }

const Abi& abi() {
  static const Abi found = is_open_mpi() ? open_mpi() : mpich;
  return found;
}

std::string name_of_operation(Handle operation) {
  // MPICH numbers them in this order.
  constexpr std::uintptr_t first_in_mpich = 0x58000001;
  static const auto predefined = [] {
    std::map<std::uintptr_t, std::string> names;
    for (std::string name :
         {"max", "min", "sum", "prod", "land", "band", "lor", "bor", "lxor", "bxor", "minloc", "maxloc"}) {
      const std::uintptr_t key =
          abi().is_open_mpi ? variable(("ompi_mpi_op_" + name).c_str()).word : first_in_mpich + names.size();
      for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
      names.emplace(key, "MPI_" + name);
    }
    return names;
  }();
  const auto found = predefined.find(operation.key());
  return found != predefined.end() ? found->second : "an operation of the program's own";
}

void* find_function(const char* name) {
  std::array<char, 64> symbol{};
  std::snprintf(symbol.data(), symbol.size(), "PMPI_%s", name);
  if (void* function = dlsym(RTLD_DEFAULT, symbol.data())) return function;
  std::fprintf(stderr, "warpsan: error: the MPI library has no %s\n", symbol.data());
  _exit(2);
}

double Backoff::now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

void Backoff::pause() {
  const double idle = idle_seconds();
  if (idle < spin_seconds) return;
  const timespec length{0, std::lround(std::fmin(idle / 4, longest_sleep_seconds) * 1e9)};
  nanosleep(&length, nullptr);
}

}  // namespace warpsan::mpi
