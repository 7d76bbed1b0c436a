#include "cli/explore/trace.h"

#include <nlohmann/json.hpp>

#include "model/words.h"
#include "report/text.h"

namespace warpsan {
namespace {

using Json = nlohmann::json;

template <class T>
T field(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? T() : found->get<T>();
}

Location location(const Json& object, const char* role) {
  return {field<std::string>(object, "file"),
          field<std::uint32_t>(object, "line"),
          field<std::uint32_t>(object, "column"),
          role,
          {}};
}

}  // namespace

Choices read_choices(std::string_view lines) {
  Choices choices;
  for (const std::string& line : split_at(lines, '\n'))
    if (const Json json = Json::parse(printable(line), nullptr, false); json.contains("choice"))
      choices[json.at("choice")] = {field<int>(json, "rank"), json.at("call"),
                                    location(json.at("site"), "call"), json.at("outcome")};
  return choices;
}

Trace read_trace(std::string_view lines) {
  using Numbers = std::vector<std::uint64_t>;
  Trace trace;
  for (const std::string& line : split_at(lines, '\n')) {
    const Json json = Json::parse(printable(line), nullptr, false);
    if (!json.contains("launch")) continue;
    // Each rank counts its own allocations.
    const std::uint64_t rank_bits = field<std::uint64_t>(json, "rank") << 48;
    const bool is_new = !trace.contains(json.at("launch"));
    TracedLaunch& launch = trace[json.at("launch")];
    if (is_new)
      launch = {json.at("kernel"),
                json.at("blocks"),
                location(field<Json>(json, "site"), "launch"),
                {},
                {},
                field<Numbers>(json, "order"),
                trace.size() - 1};
    for (const Json& memory : field<Json>(json, "memory"))
      launch.memory.push_back({memory.at("allocation"), memory.at("serial").get<std::uint64_t>() | rank_bits,
                               memory.at("hash"), memory.at("unordered_hash")});
    for (const Json& atomic : field<Json>(json, "atomics")) {
      launch.atomics.push_back({location(atomic, "atomic"), field<std::string>(atomic, "operation"),
                                atomic.at("float"), field<Numbers>(atomic, "allocations")});
      for (std::uint64_t& serial : launch.atomics.back().allocations) serial |= rank_bits;
    }
  }
  return trace;
}

}  // namespace warpsan
