// The looks of the page. The colours of places are adapted from Okabe and Ito's palette for colour-blind
// readers.
#pragma once

#include <string_view>

namespace warpsan::page {

inline constexpr std::string_view style_sheet = R"css(
:root { color-scheme: light dark;
  --page: #f3f4f6; --card: #fff; --inset: #f7f8fa; --line: #d5d9e0; --ink: #1b1f27; --dim: #5a6270;
  --bad: #b23c00; --bad-wash: #fdeee3; --good: #0862ad; --good-wash: #e4f0fb; --warn: #7a5a00;
  --keyword: #7236a8; --cuda: #0862ad; --string: #19683f; --number: #8a4b00;
  --heat1: #fdf1dc; --heat2: #fbd9a4; --heat3: #f5ab5c; --heat4: #a83800; --on-heat4: #fff;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media (prefers-color-scheme: dark) { :root {
  --page: #0f1217; --card: #191d24; --inset: #14171d; --line: #39404c; --ink: #e6e9ee; --dim: #a0a9b7;
  --bad: #ffa066; --bad-wash: #3a2518; --good: #79bdf7; --good-wash: #172c3f; --warn: #ecc94b;
  --keyword: #cfa6f7; --cuda: #79bdf7; --string: #86d6a5; --number: #f0c07a;
  --heat1: #33291b; --heat2: #5a3d17; --heat3: #8a4f10; --heat4: #ffb066; --on-heat4: #1b1f27; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1680px; padding: 0 20px 20px; background: var(--page); color: var(--ink);
  font: 14px/1.45 system-ui, "Segoe UI", "Liberation Sans", sans-serif; }
h1 { margin: 16px 0; font-size: 20px; }
h2, h4, p, ol, ul, dl, dd, figure { margin: 0; padding: 0; list-style: none; }
code, kbd, .code { font-family: var(--mono); font-size: .92em; }
a { color: inherit; text-decoration: none; }
.remark { margin: -8px 0 16px; color: var(--dim); }
.page { display: flex; gap: 20px; align-items: flex-start; }
main { flex: 1; min-width: 0; }

nav { position: sticky; top: 12px; flex: 0 0 220px; max-height: calc(100vh - 76px); overflow-y: auto; }
nav a { display: block; margin-bottom: 2px; padding: 4px 10px; border-left: 3px solid var(--line); }
nav a.error { border-color: var(--bad); }
nav a.warning { border-left: 3px dotted var(--warn); }
nav a:hover { background: var(--card); }
nav a span { display: block; color: var(--dim); font-size: 12px; overflow-wrap: anywhere; }
fieldset { margin: 0 0 10px; padding: 0 0 10px; border: 0; border-bottom: 1px solid var(--line); }
label { display: flex; gap: 4px; align-items: center; }
label span { margin-left: auto; padding-right: 8px; color: var(--dim); }
@media (max-width: 900px) { .page { display: block; } nav { position: static; max-height: 30vh; margin-bottom: 16px; } }

/* The browser lays out only the sections that are in view. */
section { content-visibility: auto; contain-intrinsic-size: auto 520px; margin-bottom: 20px;
  background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
section:target { border-color: var(--good); }
header { padding: 12px 16px; }
header p { color: var(--dim); overflow-wrap: anywhere; }
header a { margin-left: 8px; font-family: var(--mono); font-size: 12px; }
h2 { margin-top: 6px; font-size: 17px; font-weight: 600; overflow-wrap: anywhere; }
.tag { margin-right: 6px; padding: 1px 8px; border: 1px solid; border-radius: 10px; color: var(--good); font-size: 12px; }
.tag.error { border-color: var(--bad); background: var(--bad); color: var(--card); }
.tag.warning { color: var(--warn); }
.panes { display: flex; flex-wrap: wrap; gap: 1px; background: var(--line); }
.panes:not(:empty), dl { border-top: 1px solid var(--line); }
.sources { flex: 1.15 1 440px; min-width: 0; padding-bottom: 10px; background: var(--inset); }
figure { flex: 1 1 440px; min-width: 0; padding: 12px 16px; background: var(--card); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 3px 14px; padding: 12px 16px; }
dt { color: var(--dim); }
dd { white-space: pre-wrap; overflow-wrap: anywhere; }
kbd { user-select: all; }

table { width: 100%; border-collapse: collapse; }
caption, .file { padding: 10px 16px 6px; color: var(--dim); font: 12px var(--mono); text-align: left;
  overflow-wrap: anywhere; }
tbody th { width: 1%; padding: 0 12px 0 16px; color: var(--dim); font: 12px/20px var(--mono); text-align: right;
  vertical-align: top; user-select: none; }
.code { padding: 0 12px 0 0; font-size: 12.5px; line-height: 20px; white-space: pre-wrap; overflow-wrap: anywhere;
  tab-size: 4; }
.code i { font-style: normal; }
.keyword { color: var(--keyword); } .cuda { color: var(--cuda); } .string { color: var(--string); }
.number { color: var(--number); } .comment { color: var(--dim); }
.after-gap { border-top: 1px dashed var(--dim); }
.hot { background: var(--bad-wash); }
.aside { background: var(--good-wash); --bad: var(--good); }
.hot th, .aside th { color: var(--bad); font-weight: 700; box-shadow: inset 3px 0 var(--bad); }
mark { background: none; color: var(--bad); font-weight: 700; text-decoration: underline 2px; text-underline-offset: 3px; }
.note { display: block; padding: 0 0 3px 1em; color: var(--bad); font: 600 12.5px/18px system-ui, "Liberation Sans", sans-serif; }
.caller { display: block; padding-left: 2.2em; color: var(--dim); font: 12px/18px system-ui, "Liberation Sans", sans-serif; }
.note::before { content: "\21B3\A0"; }

h4 { font-size: 13px; overflow-wrap: anywhere; }
h4 span { margin-left: 6px; color: var(--dim); font-weight: 400; }
figure > svg { display: block; width: 100%; max-width: 680px; margin: 4px 0 12px; overflow: visible; }
text { fill: var(--ink); font-size: 12px; }
.axis { fill: var(--dim); font-size: 11px; } .strong { fill: var(--bad); font-weight: 700; }
text.middle { text-anchor: middle; } text.end { text-anchor: end; }
.at { color: var(--dim); font-size: 12px; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 18px; margin-top: 8px; color: var(--dim); font-size: 12px; }
.legend li { display: flex; gap: 6px; align-items: center; }
.legend svg { width: 16px; height: 16px; } .legend .wide { width: 36px; }

.sides, .steps ol { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); column-gap: var(--gap); }
.sides h4 { padding-bottom: 4px; border-bottom: 2px solid var(--line); color: var(--dim); font-weight: 400;
  text-align: center; white-space: pre-line; }
.sides h4::first-line { color: var(--ink); font-weight: 700; }
.steps { position: relative; }
.steps::before, .steps::after { content: ""; position: absolute; top: 0; bottom: 0; width: 2px; background: var(--line); }
.steps::before { left: calc((100% - var(--gap)) / 4 - 1px); }
.steps::after { right: calc((100% - var(--gap)) / 4 - 1px); }
.steps ol { position: relative; z-index: 1; grid-auto-rows: var(--row); align-items: center; }
.steps > svg { position: absolute; z-index: 2; top: 0; left: calc(50% - var(--gap) / 2); pointer-events: none; }
.steps li { padding: 3px 8px; border: 1px solid var(--dim); border-radius: 4px; background: var(--card); font-size: 13px; line-height: 16px; }
.steps li > *, .places span { display: block; }
.steps li > span { font-size: 12px; }
.steps li > *, .places .at { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
li.earlier { grid-column: 1; } li.later { grid-column: 2; } li.both { grid-column: 1 / 3; }
.steps li.both { display: flex; justify-content: space-between; gap: 12px; align-items: baseline; }
.steps li.race { border: 2px solid var(--bad); background: var(--bad-wash); }
.steps li.barrier { border-color: var(--good); border-width: 3px 0; border-radius: 0; background: var(--good-wash); }
.steps li.fence { border-color: var(--good); border-width: 0 0 3px; border-radius: 0; background: var(--good-wash); }
.steps li.atomic { padding: 3px 14px; border-color: var(--good); border-radius: 20px; }
.steps li.omitted { border: 0; color: var(--dim); font-style: italic; text-align: center; }
.steps li.omitted b { font-weight: 400; }
.steps li.missing { border: 2px dashed var(--bad); color: var(--bad); }
g.holds, svg.holds { color: var(--good); fill: currentColor; } g.missing, svg.missing { color: var(--bad); fill: currentColor; }
.wire, .cross { fill: none; stroke: currentColor; stroke-width: 2; }
.missing .wire { stroke-dasharray: 5 4; }
.missing circle { fill: var(--card); stroke: currentColor; stroke-width: 2; }

.place0 { --fill: #8ccbf0; } .place1 { --fill: #d97b00; } .place2 { --fill: #f5ec7d; }
.place3 { --fill: #45bd9b; } .place4 { --fill: #dfa3c4; } .place5 { --fill: #ea8d5a; } .idle { --fill: #d9dce1; }
@media (prefers-color-scheme: dark) { .idle { --fill: #868e9b; } }
.threads path { fill: var(--fill); }
#cells path { fill: none; stroke: var(--card); stroke-width: 1.5; }
.lanes { fill: #11141a; font: 10px var(--mono); }
.places li { display: flex; gap: 10px; margin-top: 8px; }
.places div { min-width: 0; }
.letter { flex: 0 0 22px; height: 22px; border-radius: 3px; background: var(--fill); color: #11141a;
  font: 700 13px/22px var(--mono); text-align: center; }

.memory rect { stroke: var(--dim); stroke-width: .6; }
.unexamined { fill: var(--card); } .object { fill: var(--good-wash); } .outside { fill: url(#hatch); } .freed { fill: url(#net); } .unwritten { fill: url(#dots); }
#hatch path, .tick { stroke: var(--dim); stroke-width: .8; } #net path { stroke: var(--warn); stroke-width: .8; }
#dots rect { fill: var(--card); } #dots circle { fill: var(--warn); }
.memory .hit, .pointer { fill: var(--bad); stroke: none; }
.memory .touched { fill: var(--bad); fill-opacity: .22; stroke: var(--bad); stroke-width: 2.5; }
.break { fill: var(--card); stroke: var(--dim); }

.schedules { display: grid; grid-auto-flow: column; align-content: start;
  grid-template: repeat(3, auto) / repeat(2, minmax(0, 1fr)); gap: 4px 24px; text-align: center;
  overflow-wrap: anywhere; }
.schedules h4 { margin-bottom: 6px; padding-bottom: 4px; border-bottom: 2px solid var(--line); }
.schedules li { position: relative; margin-bottom: 20px; padding: 4px 8px; border: 1px solid var(--dim); border-radius: 4px; }
.schedules li::after { content: "\2193"; position: absolute; top: 100%; left: 0; right: 0; color: var(--dim); font-weight: 400; }
.schedules .decides { border: 2px solid var(--bad); background: var(--bad-wash); font-weight: 700; }
.schedules p { padding: 6px 8px; border-radius: 4px; background: var(--good-wash); }
.schedules p span { display: block; color: var(--dim); font-size: 12px; }

.scroll { overflow-x: auto; border-top: 1px solid var(--line); }
.heat .code { width: 100%; min-width: 320px; white-space: pre; }
.heat thead th { padding: 3px 10px; font-size: 12px; text-align: right; }
.heat thead th[colspan] { padding-top: 8px; text-align: center; }
.heat thead th[title] { color: var(--dim); font-weight: 400; cursor: help; }
.heat td[class*="heat"] { padding: 0 10px; font: 12.5px/20px var(--mono); text-align: right; }
.heat .first:not(:first-child) { border-left: 1px solid var(--line); }
.heat thead td { padding: 4px 16px; color: var(--dim); font-size: 12px; }
.heat tbody tr:nth-child(even) { background: var(--inset); }
.heat tbody, .heat tfoot { border-top: 1px solid var(--line); }
.heat tfoot th { padding: 6px 16px; text-align: left; }
.heat1 { background: var(--heat1); } .heat2 { background: var(--heat2); } .heat3 { background: var(--heat3); }
.heat td.heat4 { background: var(--heat4); color: var(--on-heat4); font-weight: 700; }
)css";

}  // namespace warpsan::page
