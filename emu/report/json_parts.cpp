#include "report/json_parts.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace warpsan {

using Json = nlohmann::ordered_json;

// As NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE, which before version 3.11.3 knows only unordered JSON.
#define WARPSAN_JSON_FIELDS(Type, ...)                                         \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  static void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

// Plain data, because reports are still written after static destructors have run. In the order of the enums,
// and of Picture's alternatives.
constexpr std::array<std::string_view, 3> side_names{"earlier", "later", "both"};
constexpr std::array<std::string_view, 7> action_names{"race",  "barrier", "fence",  "atomic",
                                                       "other", "omitted", "missing"};
constexpr std::array<std::string_view, std::variant_size_v<Picture>> picture_names{
    "none", "timeline", "threads", "memory", "schedules"};

// An unknown name has the index 0.
static std::size_t index_in(const auto& names, const Json& name) {
  return (std::ranges::find(names, name.get<std::string>()) - names.begin()) % names.size();
}

static void to_json(Json& json, Timeline::Side side) { json = side_names[static_cast<std::size_t>(side)]; }
static void from_json(const Json& json, Timeline::Side& side) {
  side = static_cast<Timeline::Side>(index_in(side_names, json));
}
static void to_json(Json& json, Timeline::Action action) {
  json = action_names[static_cast<std::size_t>(action)];
}
static void from_json(const Json& json, Timeline::Action& action) {
  action = static_cast<Timeline::Action>(index_in(action_names, json));
}

WARPSAN_JSON_FIELDS(CodeLine, file, line)
WARPSAN_JSON_FIELDS(Timeline::Step, side, action, label, detail, at)
WARPSAN_JSON_FIELDS(Timeline::Edge, from, to, missing, label)
WARPSAN_JSON_FIELDS(Timeline, sides, steps, edges)
WARPSAN_JSON_FIELDS(ThreadMap::Place, label, at, idle)
WARPSAN_JSON_FIELDS(ThreadMap::Block, name, first_warp, places)
WARPSAN_JSON_FIELDS(ThreadMap, places, blocks)
WARPSAN_JSON_FIELDS(MemoryMap::Range, offset, size)
WARPSAN_JSON_FIELDS(MemoryMap, object, size, freed, operation, access, alignment, examined, unwritten)
WARPSAN_JSON_FIELDS(SchedulePair::Turn, label, decides)
WARPSAN_JSON_FIELDS(SchedulePair::Schedule, name, turns, result)
WARPSAN_JSON_FIELDS(SchedulePair, schedules, result_name)
WARPSAN_JSON_FIELDS(Costs, shared_requests, bank_conflicts, global_requests, sectors, ideal_sectors, branches,
                    divergent_branches, atomics, colliding_atomics, contended_atomics, busiest_address)

Json picture_to_json(const Picture& picture) {
  Json json{{"type", picture_names[picture.index()]}};
  std::visit(
      [&]<class Drawn>(const Drawn& drawn) {
        if constexpr (!std::is_same_v<Drawn, std::monostate>) to_json(json, drawn);
      },
      picture);
  return json;
}

Picture picture_from_json(const Json& json) {
  const std::string type = json.at("type");
  if (type == "timeline") return json.get<Timeline>();
  if (type == "threads") return json.get<ThreadMap>();
  if (type == "memory") return json.get<MemoryMap>();
  if (type == "schedules") return json.get<SchedulePair>();
  return {};
}

Json profile_to_json(const Profile& profile) {
  Json kernels = Json::array();
  for (const auto& [name, kernel] : profile) {
    Json lines = Json::array();
    for (const auto& [at, costs] : kernel.lines) to_json(lines.emplace_back(at), costs);
    kernels.push_back({{"kernel", name},
                       {"launches", kernel.launches},
                       {"counted", kernel.counted},
                       {"lines", std::move(lines)}});
  }
  return kernels;
}

Profile profile_from_json(const Json& json) {
  Profile profile;
  for (const Json& item : json) {
    KernelProfile& kernel = profile[item.at("kernel")] = {item.at("launches"), item.at("counted")};
    for (const Json& line : item.at("lines")) kernel.lines[line.get<CodeLine>()] += line.get<Costs>();
  }
  return profile;
}

}  // namespace warpsan
