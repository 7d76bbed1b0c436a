#include "model/finding.h"

#include <algorithm>
#include <array>
#include <utility>

#include "model/site_notes.h"

namespace warpsan {
namespace {

struct KindInfo {
  std::string_view name;
  Severity severity;
};

// In the order of Kind.
constexpr std::array<KindInfo, kind_count> kinds{{
    {"data-race", Severity::error},
    {"same-value-race", Severity::warning},
    {"volatile-race", Severity::warning},
    {"barrier-divergence", Severity::error},
    {"barrier-after-exit", Severity::warning},
    {"warp-mask", Severity::error},
    {"deadlock", Severity::error},
    {"dispatch-order", Severity::warning},
    {"order-dependence", Severity::error},
    {"float-order", Severity::warning},
    {"stream-race", Severity::error},
    {"out-of-bounds", Severity::error},
    {"misaligned", Severity::error},
    {"use-after-free", Severity::error},
    {"invalid-pointer", Severity::error},
    {"uninitialized-read", Severity::error},
    {"assertion", Severity::error},
    {"stack-overflow", Severity::error},
    {"api-error", Severity::warning},
    {"type-mismatch", Severity::error},
    {"leak", Severity::warning},
    {"stale-read", Severity::error},
    {"restrict-violation", Severity::warning},
    {"uninitialized-load", Severity::error},
    {"unsupported", Severity::error},
}};

}  // namespace

std::string_view name_of(Kind kind) { return kinds[static_cast<std::size_t>(kind)].name; }

std::optional<Kind> kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kinds, name, &KindInfo::name);
  if (found == kinds.end()) return std::nullopt;
  return static_cast<Kind>(found - kinds.begin());
}

Severity severity_of(Kind kind) { return kinds[static_cast<std::size_t>(kind)].severity; }

Finding& Finding::suggest(Remedy::Type type, std::initializer_list<const abi::SourceLocation*> places,
                          std::string code) {
  Finding holder;
  for (const abi::SourceLocation* place : places) holder.at(place, "");
  if (holder.locations.size() == places.size())
    remedies.push_back({type, std::move(holder.locations), std::move(code)});
  return *this;
}

Finding& Finding::at(const abi::SourceLocation* where, std::string role, std::string note) {
  if (where == nullptr || where->file == nullptr) return *this;
  Location& location = locations.emplace_back(
      Location{where->file, where->line, where->column, std::move(role), std::move(note)});
  const auto [site, notes] = noted_site(where);
  if (site == nullptr) return *this;
  auto name = [function = notes->functions.begin()]() mutable {
    const char* next = *function++;
    return next != nullptr ? next : "";
  };
  location.function = name();
  for (const abi::Site* call = site->caller; call != nullptr; call = call->caller)
    location.callers.push_back({call->where.file, call->where.line, call->where.column, name()});
  for (const auto& [place, function] : notes->inside)
    location.inside.push_back({place.file, place.line, place.column, function != nullptr ? function : ""});
  return *this;
}

}  // namespace warpsan
