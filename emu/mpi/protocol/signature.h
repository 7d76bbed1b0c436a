// The sequence of basic types in a message, which MPI requires a send and its receive to agree on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpsan::mpi {

struct TypeRun {
  std::string name;  // "MPI_INT"
  std::uint64_t count = 0;

  auto fields(auto& visit) { return visit(name, count); }
};

// `element`, `repeats` times over.
struct Signature {
  std::vector<TypeRun> element{};
  std::uint64_t repeats = 0;

  [[nodiscard]] Signature times(std::uint64_t count) const { return {element, repeats * count}; }
  void append(const Signature& more);
  // In basic elements.
  [[nodiscard]] std::uint64_t length() const;
  [[nodiscard]] bool is_only(const char* name) const {
    return element.size() == 1 && element[0].name == name;
  }
  // "4 MPI_INT", "3 x {2 MPI_INT, 1 MPI_DOUBLE}"
  [[nodiscard]] std::string describe() const;

  auto fields(auto& visit) { return visit(element, repeats); }
};

// A receive may have room to spare. The two sides of a collective call may not.
enum class Fit : bool { within, exactly };

// Why `sent` cannot be received as `expected`; empty if it can. MPI_PACKED agrees with any types.
std::optional<std::string> find_mismatch(const Signature& sent, const Signature& expected, Fit fit);

}  // namespace warpsan::mpi
