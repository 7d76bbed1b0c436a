#include "runtime/context/undefined.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/launch/launch_resources.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan::runtime {
namespace {

std::optional<Finding> describe_use(ByteShadow shadow, const abi::SourceLocation* where,
                                    const std::string& note) {
  std::optional<Finding> finding = launch_resources().origins.claim(shadow.origin, where);
  if (!finding) return finding;
  check::add_use(*finding, where, note);
  if (shadow.stored_at != SiteId{})
    finding->at(&site_table()[shadow.stored_at].where, "write", "it is stored here");
  return finding;
}

}  // namespace

void check_arrival(const Allocation& allocation, std::size_t offset, std::size_t size,
                   const abi::SourceLocation* where, const std::string& taker) {
  std::vector<Finding> causes;
  OriginId last{};
  for (const std::size_t end = offset + size;
       allocation.holds_undefined && (offset = allocation.next_undefined(offset, end)) < end; ++offset) {
    const ByteShadow shadow = allocation.shadow_at(offset);
    if (!shadow.is_result || std::exchange(last, shadow.origin) == shadow.origin) continue;
    std::optional<Finding> finding = describe_use(
        shadow, where,
        fmt::format("{} the undefined value, from byte {} of {}", taker, offset, allocation.describe()));
    if (!finding) continue;
    const auto same = std::ranges::find(causes, finding->cause, &Finding::cause);
    (same != causes.end() && !finding->cause.empty() ? same->others : causes).push_back(std::move(*finding));
  }
  for (Finding& finding : causes) findings().report(std::move(finding));
}

OriginId origin_in_routine(const abi::SourceLocation* call, Finding finding) {
  return launch_resources().origins.of_routine(call, std::move(finding));
}

void report_use(ByteShadow shadow, const abi::SourceLocation* where, const std::string& note) {
  if (std::optional<Finding> finding = describe_use(shadow, where, note))
    findings().report(std::move(*finding));
}

}  // namespace warpsan::runtime
