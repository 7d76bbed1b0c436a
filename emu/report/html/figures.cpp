#include "report/html/figures.h"

#include <algorithm>
#include <array>

#include "abi/thread.h"

namespace warpsan::page {
namespace {

constexpr std::size_t snippet_width = 80;

Html source_of(const CodeLine& at, SourceFiles& sources) {
  if (at.file.empty()) return {};
  const std::string snippet = sources.snippet(at, snippet_width);
  return html(R"(<span class="at" title="{}:{}&#10;{}">line {} <code>{}</code></span>)", at.file, at.line,
              snippet, at.line, snippet);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// Timelines

constexpr int row_height = 60;
constexpr int gap_width = 84;

Html draw_edge(const Timeline::Edge& edge) {
  const int from = static_cast<int>(edge.from) * row_height + row_height / 2;
  const int to = static_cast<int>(edge.to) * row_height + row_height / 2;
  const int middle = gap_width / 2;
  Html path = html(R"(<path class="wire" d="M0 {}C{} {} {} {} {} {}"/><path d="M{} {}l-9 -5v10z"/>)", from,
                   middle + 14, from, middle - 26, to, gap_width - 8, to, gap_width, to);
  // The cross keeps away from the middle, where an edge that holds may pass.
  if (edge.missing)
    path += html(R"svg(<g transform="translate(30 {:.0f})"><circle r="9"/>)svg"
                 R"(<path class="cross" d="M-4 -4l8 8m0 -8l-8 8"/></g>)",
                 from + 0.216 * (to - from));
  return html(R"(<g class="{}">{}</g>)", edge.missing ? "missing" : "holds", path);
}

// Thread maps

constexpr unsigned cell = 16;
constexpr unsigned place_colours = 6;

char letter_of(std::size_t place) { return static_cast<char>('A' + place % 26); }

std::string style_of(const ThreadMap& map, std::size_t place) {
  if (map.places[place].idle) return "idle";
  const auto busy_before = std::count_if(map.places.data(), map.places.data() + place,
                                         [](const ThreadMap::Place& each) { return !each.idle; });
  return fmt::format("place{}", busy_before % place_colours);
}

// One path for each place and one text for each warp, since a page may hold a thousand blocks.
Html draw_block(const ThreadMap& map, const ThreadMap::Block& block) {
  const std::size_t warps = (block.places.size() + abi::warp_size - 1) / abi::warp_size;
  const std::size_t width = std::size_t{abi::warp_size} * cell;
  std::vector<std::string> outlines(map.places.size());
  std::string columns;
  Html labels;
  for (unsigned lane = 0; lane < abi::warp_size; ++lane) {
    columns += fmt::format("{} ", lane * cell + cell / 2);
    if (lane % 4 == 0 || lane == abi::warp_size - 1)
      labels += html(R"(<text class="axis middle" x="{}" y="-5">{}</text>)", lane * cell + cell / 2, lane);
  }
  for (std::size_t warp = 0; warp < warps; ++warp) {
    const std::uint16_t* first = &block.places[warp * abi::warp_size];
    const std::uint16_t* end = std::min(first + abi::warp_size, block.places.data() + block.places.size());
    std::string letters;
    for (const std::uint16_t* run = first; run != end;) {
      const std::size_t length = std::find_if(run, end, [&](auto place) { return place != *run; }) - run;
      outlines[*run] += fmt::format("M{} {}h{}v{}h-{}z", (run - first) * cell, warp * cell, length * cell,
                                    cell, length * cell);
      letters.append(length, letter_of(*run));
      run += length;
    }
    labels += html(R"(<text class="axis end" x="-6" y="{0}">warp {1}</text>)"
                   R"(<text class="lanes middle" x="{2}" y="{0}">{3}</text>)",
                   warp * cell + 12, block.first_warp + warp, columns, letters);
  }
  Html areas;
  for (std::size_t place = 0; place < outlines.size(); ++place)
    if (!outlines[place].empty())
      areas += html(R"(<path class="{}" d="{}"/>)", style_of(map, place), outlines[place]);
  return html(
      R"svg(<h4>{0}</h4><svg role="img" aria-label="The threads of {0}" viewBox="-56 -18 {1} {2}">{3})svg"
      R"svg(<rect width="{4}" height="{5}" fill="url(#cells)"/>)svg"
      R"(<text class="axis end" x="-6" y="-5">lane</text>{6}</svg>)",
      block.name, width + 58, warps * cell + 20, areas, width, warps * cell, labels);
}

// Memory maps

constexpr double strip_width = 560;
constexpr std::int64_t zoomed_bytes = 32;

// Offsets as numbers that cannot overflow, however wild the pointer.
struct Span {
  __int128 begin;
  __int128 end;

  explicit Span(const MemoryMap::Range& range) : begin(range.offset), end(begin + range.size) {}
  [[nodiscard]] bool holds(__int128 offset) const { return offset >= begin && offset < end; }
};

std::string_view style_of_object(const MemoryMap& map) { return map.freed ? "freed" : "object"; }

// To scale, but for a long way between the object and the access.
Html draw_overview(const MemoryMap& map) {
  const Span access(map.access);
  const double size = std::max(static_cast<double>(map.size), 1.0);
  const double reach = size / 2;
  const double before = std::clamp(-static_cast<double>(access.begin), 0.0, reach);
  const double after =
      std::clamp(static_cast<double>(access.end) - static_cast<double>(map.size), 0.0, reach);
  const double margin = 24;
  const auto x = [&](auto offset) {
    const double shown = std::clamp(static_cast<double>(offset), -before, size + after);
    return margin + (shown + before) / (before + size + after) * (strip_width - 2 * margin);
  };
  const auto bar = [&](std::string_view style, double left, double right) {
    return html(R"(<rect class="{}" x="{:.1f}" y="26" width="{:.1f}" height="26"/>)", style, left,
                right - left);
  };

  Html parts = bar("outside", 0, strip_width);
  const bool partly_examined = map.examined.size != 0 && map.examined.size != map.size;
  parts += bar(partly_examined ? "unexamined" : style_of_object(map), x(0), std::max(x(map.size), x(0) + 1));
  for (const MemoryMap::Range& range : map.unwritten)
    if (!partly_examined) parts += bar("unwritten", x(Span(range).begin), x(Span(range).end));
  const double left = x(access.begin);
  const double right = std::max(x(access.end), left + 4);
  parts += bar("hit", left, right);
  const double centre = (left + right) / 2;
  const std::string_view anchor = centre < 150 ? "start" : centre > strip_width - 150 ? "end" : "middle";
  parts += html(R"(<path class="pointer" d="M{:.1f} 25l-5 -8h10z"/>)"
                R"(<text class="strong {}" x="{:.1f}" y="12">{}-byte {} at byte {}</text>)",
                centre, anchor,
                centre + (anchor == "start" ? -5
                          : anchor == "end" ? 5
                                            : 0),
                map.access.size, map.operation, map.access.offset);
  const bool far_before = -static_cast<double>(access.end) > reach;
  if (far_before || static_cast<double>(access.begin) > size + reach)
    parts += html(R"(<path class="break" d="M{:.1f} 22l-8 34h7l8 -34z"/>)",
                  far_before ? x(-reach / 2) : x(size + reach / 2));
  parts += html(R"(<text class="axis middle" x="{:.1f}" y="66">0</text>)", x(0));
  if (map.size > 0)
    parts += html(R"(<text class="axis end" x="{:.1f}" y="66">{}</text>)", x(map.size) + 4, map.size);
  return html(R"(<svg role="img" aria-label="The whole object" viewBox="0 0 {} 72">{}</svg>)", strip_width,
              parts);
}

Html draw_bytes(const MemoryMap& map) {
  const Span access(map.access);
  const Span object({0, map.size});
  // A long access that starts inside goes wrong where the object ends.
  const __int128 focus = object.holds(access.begin) && access.end > object.end ? object.end : access.begin;
  const auto first = static_cast<std::int64_t>((focus - zoomed_bytes * 3 / 8) & ~__int128{3});
  const double width = (strip_width - 48) / zoomed_bytes;
  const auto x = [&](__int128 offset) {
    return 24 + width * static_cast<double>(std::clamp<__int128>(offset - first, 0, zoomed_bytes));
  };
  const bool misaligned = map.access.offset % static_cast<std::int64_t>(map.alignment) != 0;
  const std::int64_t step = std::max<std::int64_t>(misaligned ? static_cast<std::int64_t>(map.alignment) : 0,
                                                   first > 99'999'999 || first < -9'999'999 ? 16 : 4);

  Html parts;
  for (__int128 byte = first; byte <= __int128{first} + zoomed_bytes; ++byte) {
    if (byte % step == 0)
      parts += html(
          R"(<path class="tick" d="M{0:.1f} 28v7"/><text class="axis middle" x="{0:.1f}" y="47">{1}</text>)",
          x(byte), static_cast<std::int64_t>(byte));
    if (byte - first == zoomed_bytes) break;
    const bool unwritten =
        std::ranges::any_of(map.unwritten, [&](auto range) { return Span(range).holds(byte); });
    parts += html(R"(<rect class="{}" x="{:.1f}" y="4" width="{}" height="24"/>)",
                  !object.holds(byte) ? "outside"
                  : unwritten         ? "unwritten"
                                      : style_of_object(map),
                  x(byte), width);
  }
  parts += html(R"(<rect class="touched" x="{:.1f}" y="2" width="{:.1f}" height="28" rx="2"/>)",
                x(access.begin), x(access.end) - x(access.begin));
  return html(
      R"(<h4>Byte by byte</h4><svg role="img" aria-label="The bytes around the access" viewBox="0 0 {} 52">{}</svg>)",
      strip_width, parts);
}

Html swatch(std::string_view style, std::string_view label) {
  return html(
      R"(<li><svg viewBox="0 0 16 16"><rect class="{}" x="1" y="1" width="14" height="14"/></svg>{}</li>)",
      style, label);
}

}  // namespace

Html draw(const Timeline& timeline, SourceFiles& sources) {
  constexpr std::array<std::string_view, 3> sides{"earlier", "later", "both"};
  constexpr std::array<std::string_view, 7> actions{"race",  "barrier", "fence",  "atomic",
                                                    "other", "omitted", "missing"};
  Html steps;
  int row = 1;
  for (const Timeline::Step& step : timeline.steps)
    steps +=
        html(R"(<li class="{0} {1}" style="grid-row:{2}"><b>{3}</b><span title="{4}">{4}</span>{5}</li>)",
             sides[static_cast<std::size_t>(step.side)], actions[static_cast<std::size_t>(step.action)],
             row++, step.action == Timeline::Action::missing ? "missing: " + step.label : step.label,
             step.detail, source_of(step.at, sources));
  Html edges;
  Html legend;
  for (const Timeline::Edge& edge : timeline.edges) {
    edges += draw_edge(edge);
    legend += html(R"(<li><svg class="wide {}" viewBox="0 0 36 16"><path class="wire" d="M0 8h28"/>)"
                   R"(<path d="M36 8l-9 -5v10z"/></svg>{}</li>)",
                   edge.missing ? "missing" : "holds", edge.label);
  }
  return html(
      R"(<figure class="timeline" style="--row:{}px;--gap:{}px"><div class="sides"><h4>{}</h4><h4>{}</h4></div>)"
      R"(<div class="steps"><ol>{}</ol><svg aria-hidden="true" width="{}" height="{}">{}</svg></div>)"
      R"(<ul class="legend">{}</ul></figure>)",
      row_height, gap_width, timeline.sides[0], timeline.sides[1], steps, gap_width,
      timeline.steps.size() * row_height, edges, legend);
}

Html draw(const ThreadMap& map, SourceFiles& sources) {
  Html blocks;
  std::vector<std::uint64_t> threads(map.places.size());
  for (const ThreadMap::Block& block : map.blocks) {
    blocks += draw_block(map, block);
    for (const std::uint16_t place : block.places) ++threads[place];
  }
  Html legend;
  for (std::size_t place = 0; place < map.places.size(); ++place)
    if (threads[place] > 0)
      legend += html(R"(<li><b class="letter {}">{}</b><div><span><b>{}</b> {}</span>{}</div></li>)",
                     style_of(map, place), letter_of(place), counted(threads[place], "thread"),
                     map.places[place].label, source_of(map.places[place].at, sources));
  return html(R"(<figure class="threads">{}<ul class="places">{}</ul></figure>)", blocks, legend);
}

Html draw(const MemoryMap& map, SourceFiles& /*sources*/) {
  Html legend = swatch("touched", "the " + map.operation);
  legend += swatch(style_of_object(map), map.freed               ? "freed"
                                         : map.unwritten.empty() ? "the object"
                                                                 : "written");
  if (!map.unwritten.empty()) legend += swatch("unwritten", "never written");
  legend += swatch("outside", "outside the object");
  return html(R"(<figure class="memory"><h4>{} <span>{}</span></h4>{}{}<ul class="legend">{}</ul></figure>)",
              prose(map.object),
              map.object.find("-byte ") == std::string::npos ? counted(map.size, "byte") : "",
              draw_overview(map), draw_bytes(map), legend);
}

Html draw(const SchedulePair& pair, SourceFiles& /*sources*/) {
  Html columns;
  for (const SchedulePair::Schedule& schedule : pair.schedules) {
    Html turns;
    for (const SchedulePair::Turn& turn : schedule.turns)
      turns += html(R"(<li class="{}">{}</li>)", turn.decides ? "decides" : "", turn.label);
    columns += html(R"(<h4>{}</h4><ol>{}</ol><p><span>{}</span><code>{}</code></p>)", schedule.name, turns,
                    pair.result_name, schedule.result);
  }
  return html(R"(<figure class="schedules">{}</figure>)", columns);
}

Html figure_patterns() {
  return html(R"svg(<svg width="0" height="0" style="position:absolute" aria-hidden="true"><defs>
<pattern id="cells" width="{0}" height="{0}" patternUnits="userSpaceOnUse"><path d="M0 0H{0}V{0}H0z"/></pattern>
<pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse"><path d="M-1 7l8 -8"/></pattern>
<pattern id="net" width="6" height="6" patternUnits="userSpaceOnUse"><path d="M0 0l6 6M0 6l6 -6"/></pattern>
<pattern id="dots" width="8" height="8" patternUnits="userSpaceOnUse"><rect width="8" height="8"/><circle cx="4" cy="4" r="1.2"/></pattern>
</defs></svg>)svg",
              cell);
}

}  // namespace warpsan::page
