#include "report/html/page.h"

#include "model/words.h"
#include "report/html/figures.h"
#include "report/html/heat_map.h"
#include "report/html/style.h"
#include "report/text.h"

namespace warpsan::page {
namespace {

constexpr std::uint32_t context_lines = 3;

std::string place_of(const Location& at) {
  return at.line == 0 ? at.file : fmt::format("{}:{}", at.file, at.line);
}

std::string_view name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

std::vector<CodeLine> lines_in(const Picture& picture) {
  std::vector<CodeLine> lines;
  if (const auto* timeline = std::get_if<Timeline>(&picture))
    for (const Timeline::Step& step : timeline->steps) lines.push_back(step.at);
  if (const auto* map = std::get_if<ThreadMap>(&picture))
    for (const ThreadMap::Place& place : map->places) lines.push_back(place.at);
  return lines;
}

Html list_file(const Finding& finding, const std::string& file, Listings& listings) {
  std::multimap<std::uint32_t, const Location*> located;
  std::set<std::uint32_t> lines;
  for (const Location& at : finding.locations)
    if (at.file == file) lines.insert(located.emplace(at.line, &at)->first);
  std::set<std::uint32_t> drawn;
  for (const CodeLine& at : lines_in(finding.picture))
    if (at.file == file) drawn.insert(at.line);
  // A location keeps its row if the source cannot be read.
  lines.merge(listings.around(file, lines, context_lines));
  lines.merge(listings.around(file, drawn, 0));
  lines.merge(listings.around(file, lines, 0));

  Html rows;
  std::uint32_t next = *lines.begin();
  for (const std::uint32_t line : lines) {
    std::set<std::uint32_t> columns;
    Html notes;
    std::string_view style;
    for (auto [each, end] = located.equal_range(line); each != end; ++each) {
      const Location& at = *each->second;
      columns.insert(at.column);
      if (style != "hot") style = at.role == "launch" || at.role == "allocation" ? "aside" : "hot";
      notes += html(R"(<span class="note">{}</span>)", prose(at.note.empty() ? at.role : at.note));
      for (const Caller& frame : at.inside)
        notes +=
            html(R"(<span class="caller">inside {} at {}:{}</span>)", frame.function, frame.file, frame.line);
      for (const Caller& caller : at.callers)
        notes += html(R"(<span class="caller">called from {} at {}:{}</span>)", caller.function, caller.file,
                      caller.line);
    }
    rows += html(R"(<tr class="{} {}"><th>{}</th><td class="code">{}{}</td></tr>)", style,
                 line != next ? "after-gap" : "", line, listings.line({file, line}, columns), notes);
    next = line + 1;
  }
  return html(R"(<table class="listing"><caption>{}</caption>{}</table>)", file, rows);
}

Html list_sources(const Finding& finding, Listings& listings) {
  Html tables;
  std::set<std::string> listed;
  for (const Location& at : finding.locations)
    if (listed.insert(at.file).second) tables += list_file(finding, at.file, listings);
  return tables.empty() ? tables : html(R"(<div class="sources">{}</div>)", tables);
}

Html list_facts(const Entry& entry) {
  const Finding& finding = entry.finding;
  Html facts;
  const auto fact = [&](std::string_view label, const Html& value) {
    if (!value.empty()) facts += html("<dt>{}</dt><dd>{}</dd>", label, value);
  };
  fact("why", prose(finding.why));
  fact("fix", prose(finding.fix));
  fact("in", prose(finding.context));
  if (finding.count > 1) fact("seen", html("{} times", finding.count));
  for (const std::string& replay : entry.replays) fact("replay", html("<kbd>{}</kbd>", replay));
  return facts.empty() ? facts : html("<dl>{}</dl>", facts);
}

Html show_finding(const Entry& entry, Severity severity, std::size_t number, Listings& listings) {
  const Finding& finding = entry.finding;
  const Html figure = std::visit(
      [&]<class Drawn>(const Drawn& picture) {
        if constexpr (std::is_same_v<Drawn, std::monostate>)
          return Html{};
        else
          return draw(picture, listings.files);
      },
      finding.picture);
  return html(R"(<section class="finding {0}" id="finding-{1}"><header><p><b class="tag {2}">{2}</b> {0} )"
              R"(<a href="#finding-{1}">{3}</a></p><h2>{4}</h2></header><div class="panes">{5}{6}</div>{7})"
              "</section>\n",
              name_of(finding.kind), number, name_of(severity),
              finding.locations.empty() ? "" : place_of(finding.locations.front()), prose(finding.message),
              list_sources(finding, listings), figure, list_facts(entry));
}

// With several kinds, each has a box that hides its findings.
Html list_contents(const Report& report) {
  std::map<Kind, std::size_t> kinds;
  Html links;
  std::size_t number = 0;
  for (const Entry& entry : report.entries()) {
    const Finding& finding = entry.finding;
    ++kinds[finding.kind];
    links += html(R"(<a class="{0} {1}" href="#finding-{2}"><b>{0}</b><span>{3}</span></a>)",
                  name_of(finding.kind), name_of(report.severity(entry)), ++number,
                  finding.locations.empty() ? finding.message : place_of(finding.locations.front()));
  }
  number = 0;
  if (report.profile)
    for (const auto& [name, kernel] : *report.profile)
      links += html(R"(<a href="#kernel-{}"><b>profile</b><span>{}</span></a>)", ++number, name);
  if (report.entries().size() + number < 2) return {};

  Html boxes;
  for (const auto& [kind, count] : kinds)
    boxes += html(R"(<label><input type="checkbox" id="show-{0}" checked>{0}<span>{1}</span></label>)",
                  name_of(kind), count);
  return html("<nav>{}{}</nav>", kinds.size() > 1 ? html("<fieldset>{}</fieldset>", boxes) : Html{}, links);
}

Html filter_rules() {
  Html rules;
  for (std::size_t kind = 0; kind < kind_count; ++kind)
    rules +=
        html("body:has(#show-{0}:not(:checked)) .{0}{{display:none}}\n", name_of(static_cast<Kind>(kind)));
  return rules;
}

Html show_report(const Report& report, Listings& listings) {
  Html sections;
  std::size_t number = 0;
  for (const Entry& entry : report.entries())
    sections += show_finding(entry, report.severity(entry), ++number, listings);
  if (!report.patch.diff.empty())
    sections += html(
        R"(<section class="finding"><header><h2>A patch that was tried</h2></header><pre>{}</pre></section>)",
        report.patch.diff);
  if (report.profile) sections += draw_heat_maps(*report.profile, listings);
  Words notes = split_at(render_summary(report, {}), '\n');
  const std::string summary = notes.back();
  notes.pop_back();
  Html remarks;
  for (const std::string& note : notes) remarks += html(R"(<p class="remark">{}</p>)", note);
  return html(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}{2}</style></head>
<body>{3}<h1>{0}</h1>{6}<div class="page">{4}<main>
{5}</main></div></body></html>
)",
              summary, Html{std::string(style_sheet)}, filter_rules(), figure_patterns(),
              list_contents(report), sections, remarks);
}

}  // namespace
}  // namespace warpsan::page

std::string warpsan::render_page(const Report& report, const std::filesystem::path& source_folder) {
  page::Listings listings(source_folder);
  return page::show_report(report, listings).markup;
}
