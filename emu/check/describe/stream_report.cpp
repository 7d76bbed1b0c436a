#include "check/describe/stream_report.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <string>
#include <string_view>
#include <vector>

namespace warpsan {
namespace {

using StreamType = StreamName::Type;

// " at sum.cu:12", or nothing where the place is unknown.
std::string place(std::string_view preposition, const abi::SourceLocation* where) {
  if (!where || !where->file) return {};
  const std::string_view path = where->file;
  return fmt::format(" {} {}:{}", preposition, path.substr(path.rfind('/') + 1), where->line);
}

std::string stream_name(const StreamName& stream) {
  const std::string device = stream.device == 0 ? "" : fmt::format(" of device {}", stream.device);
  switch (stream.type) {
    case StreamType::legacy:
      return "the default stream" + device;
    case StreamType::per_thread:
      return fmt::format("per-thread default stream {}{}", stream.id, device);
    case StreamType::blocking:
      return fmt::format("stream {}{}", stream.id, device);
    case StreamType::non_blocking:
      return fmt::format("non-blocking stream {}{}", stream.id, device);
    case StreamType::graph:
      return "the graph launched" + place("at", stream.created_at);
    case StreamType::none:
      break;
  }
  return "no stream";
}

bool is_host(const Actor& actor) { return actor.type == Actor::Type::host; }

// A library's kernel can have a screenful of template arguments.
std::string quoted_kernel(std::string_view name) {
  constexpr std::size_t longest = 60;
  const std::size_t arguments = name.find('<');
  if (name.size() <= longest || arguments == std::string_view::npos) return fmt::format("`{}`", name);
  return fmt::format("`{}<...>`", name.substr(0, arguments));
}

struct Wording {
  const char* noun;
  const char* participle;
};

Wording wording_of(const RacingAccess& access) {
  if (access.actor.type == Actor::Type::free) return {"free", "freed"};
  if (access.actor.type == Actor::Type::allocation) return {"allocation", "allocated"};
  return (access.touch.flags & abi::access::writes) != 0 ? Wording{"write", "written"}
                                                         : Wording{"read", "read"};
}

std::string describe_memory(std::uintptr_t address, const Arena& arena) {
  const Allocation* allocation = arena.find(address);
  if (!allocation) return "host memory";
  return fmt::format("byte {} of {}", address - allocation->address(), allocation->describe());
}

// The lines of a script have no column.
bool is_in_script(const abi::SourceLocation* where) {
  return where && where->file && where->column == 0 && std::string_view(where->file).ends_with(".py");
}

// A script has no CUDA calls to add.
void advise_script(Finding& finding, const RacingAccess& earlier, const RacingAccess& later) {
  finding.remedies.clear();
  if (later.actor.type == Actor::Type::free) {
    finding.why = fmt::format("once freed, its memory may go to another tensor while {} still uses it",
                              stream_name(earlier.actor.stream));
    finding.fix = "call the tensor's record_stream() with that stream, or keep it until that work is done";
  } else if (is_host(later.actor)) {
    finding.fix = "synchronise with the stream" + place("before", later.touch.where);
  } else {
    finding.fix = fmt::format("make {} wait for {}{}", stream_name(later.actor.stream),
                              stream_name(earlier.actor.stream), place("before", later.actor.site));
  }
}

void explain(Finding& finding, const RacingAccess& earlier_access, const RacingAccess& later_access) {
  const Actor& earlier = earlier_access.actor;
  const Actor& later = later_access.actor;
  const StreamName& from = earlier.stream;
  const StreamName& to = later.stream;
  if (earlier.type == Actor::Type::message) {
    finding.why = fmt::format("{} may use its buffer until its request has completed", earlier.name);
    finding.fix = "call MPI_Wait" + place("before", is_host(later) ? later_access.touch.where : later.site);
  } else if (is_host(later) && (earlier_access.touch.flags & abi::access::polls) != 0) {
    finding.why = "the kernel waits on this flag, but a plain access by the host orders nothing";
    finding.fix = "make the host's access volatile or atomic";
  } else if (is_host(later) || to.type == StreamType::none) {
    finding.why = fmt::format("the host has not waited for {}", name_of(earlier));
    if (later.type == Actor::Type::message) finding.why += ", and MPI knows nothing of streams";
    finding.fix =
        "call cudaStreamSynchronize or cudaDeviceSynchronize" + place("before", later_access.touch.where);
    finding.suggest(Remedy::Type::put_before, {later_access.touch.where}, "cudaDeviceSynchronize();");
  } else if (from.type == StreamType::graph && to.type == StreamType::graph && from.id == to.id) {
    finding.why = "no path in the graph leads from one of these nodes to the other";
    finding.suggest(Remedy::Type::order_stream, {later.site, earlier.site});
    finding.fix = "add a dependency between them; in a capture, use cudaEventRecord and cudaStreamWaitEvent";
  } else {
    const bool mixes_default_and_non_blocking =
        std::minmax(from.type, to.type) ==
        std::minmax<StreamType>(StreamType::legacy, StreamType::non_blocking);
    finding.why =
        mixes_default_and_non_blocking && from.device == to.device
            ? "a non-blocking stream and the default stream do not wait for each other"
            : fmt::format("no event or synchronise orders {} after {}", stream_name(to), stream_name(from));
    if (const std::string_view name = earlier.name; name.starts_with("cudaMem") && !name.ends_with("Async")) {
      finding.why += fmt::format(", and {} may return before it has finished on the device", name);
    }
    const auto call_of = [](const Actor& actor) {
      return actor.stream.type == StreamType::graph ? actor.stream.created_at : actor.site;
    };
    finding.fix = fmt::format("record an event{}, and wait for it with cudaStreamWaitEvent{}",
                              place("after", call_of(earlier)), place("before", call_of(later)));
    finding.suggest(Remedy::Type::order_stream, {call_of(later), call_of(earlier)});
  }
}

Timeline draw(const RacingAccess& earlier, const RacingAccess& later) {
  const auto line_of = [](const abi::SourceLocation* where) {
    return where != nullptr && where->file != nullptr ? CodeLine{where->file, where->line} : CodeLine{};
  };
  Timeline timeline;
  Timeline::Edge edge{.missing = true, .label = "nothing orders these accesses"};
  for (const RacingAccess* access : {&earlier, &later}) {
    const Actor& actor = access->actor;
    const auto side = access == &earlier ? Timeline::Side::earlier : Timeline::Side::later;
    timeline.sides[static_cast<std::size_t>(side)] = fmt::format(
        "{}\n{}", actor.name, actor.stream.type == StreamType::none ? "" : stream_name(actor.stream));
    if (actor.type == Actor::Type::launch)
      timeline.steps.push_back({side, Timeline::Action::other, "launch", {}, line_of(actor.site)});
    (access == &earlier ? edge.from : edge.to) = timeline.steps.size();
    timeline.steps.push_back(
        {side, Timeline::Action::race, wording_of(*access).noun, {}, line_of(access->touch.where)});
  }
  timeline.edges.push_back(edge);
  return timeline;
}

}  // namespace

std::string name_of(const Actor& actor) {
  if (is_host(actor)) return actor.name;
  const std::string name = actor.type == Actor::Type::launch ? quoted_kernel(actor.name) : actor.name;
  return actor.stream.type == StreamType::none ? name : name + " in " + stream_name(actor.stream);
}

Finding describe_race_in_launch_tree(const RacingAccess& earlier, const RacingAccess& later,
                                     const Arena& arena) {
  Finding finding{Kind::stream_race};
  finding.message = fmt::format("{} by {} races with the {} by {}", wording_of(later).noun,
                                name_of(later.actor), wording_of(earlier).noun, name_of(earlier.actor));
  finding.picture = draw(earlier, later);
  finding.context = describe_memory(std::max(earlier.touch.address, later.touch.address), arena);
  for (const RacingAccess* side : {&later, &earlier}) {
    const Wording wording = wording_of(*side);
    finding.at(side->touch.where, wording.noun,
               fmt::format("{} by {}", wording.participle, name_of(side->actor)));
  }
  for (const RacingAccess* side : {&later, &earlier}) {
    if (side->actor.type != Actor::Type::launch) continue;
    if (finding.kernel.empty()) finding.kernel = side->actor.name;
    finding.at(side->actor.site, "launch", quoted_kernel(side->actor.name) + " launched here");
  }
  return finding;
}

void explain_unfenced_flag(Finding& finding, const UnfencedFlag& flag) {
  const char* fence = flag.needs_system_scope ? "__threadfence_system()" : "__threadfence()";
  std::vector<std::string> gaps;
  if (flag.unreleased_write != nullptr)
    gaps.push_back("before the write" + place("at", flag.unreleased_write));
  if (flag.unacquired_read != nullptr) gaps.push_back("after the read" + place("at", flag.unacquired_read));
  finding.remedies.clear();
  for (const auto& [type, place] : {std::pair(Remedy::Type::put_before, flag.unreleased_write),
                                    {Remedy::Type::put_after, flag.unacquired_read}})
    finding.suggest(type, {place}, fence + std::string(";"));
  finding.why = fmt::format("one side has seen a flag or counter of the other, but there is no {} {}", fence,
                            fmt::join(gaps, ", nor "));
  finding.fix = fmt::format("if that is meant to order the two, put {} {}", fence, fmt::join(gaps, " and "));
}

void explain_access_beside_flag(Finding& finding, const Touch& access, bool is_too_early) {
  finding.why =
      fmt::format("one side has seen a flag of the other, but the access{} {}", place("at", access.where),
                  is_too_early ? "does not follow the flag's read and a fence"
                               : "is not followed by a fence and the flag's write");
  finding.fix = is_too_early ? "keep this order: read the flag, fence, use the data"
                             : "keep this order: use the data, fence, write the flag";
}

void explain_missing_dependency_wait(Finding& finding, const Touch& access) {
  finding.why =
      "a launch with programmatic stream serialisation may start while the one before it runs, and only its "
      "wait orders the two";
  finding.remedies.clear();
  finding.suggest(Remedy::Type::put_before, {access.where}, "cudaGridDependencySynchronize();");
  finding.fix = "call cudaGridDependencySynchronize() before the access" + place("at", access.where);
}

void explain_narrow_scope(Finding& finding, const Touch& atomic) {
  finding.why = fmt::format("the atomic{} has device scope, which leaves out the host and other devices",
                            place("at", atomic.where));
  finding.remedies.clear();
  finding.suggest(Remedy::Type::widen_scope, {atomic.where});
  finding.fix = "give it system scope, as atomicAdd_system has, or wait for the kernel first";
}

Finding describe_stream_race(const RacingAccess& earlier, const RacingAccess& later, const Arena& arena) {
  Finding finding = describe_race_in_launch_tree(earlier, later, arena);
  explain(finding, earlier, later);
  if (is_in_script(is_host(later.actor) ? later.touch.where : later.actor.site))
    advise_script(finding, earlier, later);
  return finding;
}

}  // namespace warpsan
