#include "mpi/protocol/signature.h"

#include <fmt/core.h>

#include <string_view>

namespace warpsan::mpi {
namespace {

constexpr std::size_t most_runs_to_show = 4;

// MPI has two names for some types of C.
std::string_view c_type_of(std::string_view name) {
  constexpr std::string_view aliases[][2] = {
      {"MPI_INT8_T", "MPI_SIGNED_CHAR"}, {"MPI_UINT8_T", "MPI_UNSIGNED_CHAR"},
      {"MPI_INT16_T", "MPI_SHORT"},      {"MPI_UINT16_T", "MPI_UNSIGNED_SHORT"},
      {"MPI_INT32_T", "MPI_INT"},        {"MPI_UINT32_T", "MPI_UNSIGNED"},
      {"MPI_INT64_T", "MPI_LONG"},       {"MPI_UINT64_T", "MPI_UNSIGNED_LONG"},
      {"MPI_CXX_BOOL", "MPI_C_BOOL"}};
  for (const auto& alias : aliases)
    if (name == alias[0]) return alias[1];
  return name;
}

// A place in an element that repeats without end.
class Cursor {
 public:
  explicit Cursor(const std::vector<TypeRun>& runs) : runs_(runs) {}

  [[nodiscard]] const std::string& name() const { return runs_[run_].name; }
  [[nodiscard]] std::uint64_t left_in_run() const {
    return runs_.size() == 1 ? UINT64_MAX : runs_[run_].count - used_;
  }
  void advance(std::uint64_t count) {
    if (runs_.size() == 1 || (used_ += count) < runs_[run_].count) return;
    run_ = (run_ + 1) % runs_.size();
    used_ = 0;
  }

 private:
  const std::vector<TypeRun>& runs_;
  std::size_t run_ = 0;
  std::uint64_t used_ = 0;
};

void add_runs(std::vector<TypeRun>& runs, const Signature& signature) {
  const bool is_one_run = signature.element.size() == 1;
  if (signature.length() == 0) return;
  for (std::uint64_t n = 0; n < (is_one_run ? 1 : signature.repeats); ++n) {
    for (const TypeRun& run : signature.element) {
      if (runs.empty() || runs.back().name != run.name) runs.push_back({run.name, 0});
      runs.back().count += is_one_run ? signature.length() : run.count;
    }
  }
}

}  // namespace

void Signature::append(const Signature& more) {
  if (repeats != 1) {
    std::vector<TypeRun> runs;
    add_runs(runs, *this);
    *this = {std::move(runs), 1};
  }
  add_runs(element, more);
}

std::uint64_t Signature::length() const {
  std::uint64_t each = 0;
  for (const TypeRun& run : element) each += run.count;
  return each * repeats;
}

std::string Signature::describe() const {
  if (element.empty()) return "nothing";
  if (element.size() == 1) return fmt::format("{} {}", length(), element[0].name);
  std::string runs;
  for (std::size_t i = 0; i < std::min(element.size(), most_runs_to_show); ++i)
    runs += fmt::format("{}{} {}", i == 0 ? "" : ", ", element[i].count, element[i].name);
  return fmt::format("{} x {{{}{}}}", repeats, runs, element.size() > most_runs_to_show ? ", ..." : "");
}

std::optional<std::string> find_mismatch(const Signature& sent, const Signature& expected, Fit fit) {
  if (sent.is_only("MPI_PACKED") || expected.is_only("MPI_PACKED")) return std::nullopt;
  // Two periodic sequences that agree for the sum of their periods agree for ever.
  const std::uint64_t periods = Signature{sent.element, 1}.length() + Signature{expected.element, 1}.length();
  const std::uint64_t end = std::min(std::min(sent.length(), expected.length()), periods);
  Cursor ours(sent.element), theirs(expected.element);
  for (std::uint64_t at = 0; at < end;) {
    if (c_type_of(ours.name()) != c_type_of(theirs.name()))
      return fmt::format("element {} is sent as {} and received as {}", at, ours.name(), theirs.name());
    const std::uint64_t step = std::min(std::min(ours.left_in_run(), theirs.left_in_run()), end - at);
    ours.advance(step);
    theirs.advance(step);
    at += step;
  }
  if (sent.length() > expected.length()) return "the message is longer than the receive has room for";
  if (fit == Fit::exactly && sent.length() < expected.length())
    return "a collective call must send exactly as much as is received";
  return std::nullopt;
}

}  // namespace warpsan::mpi
