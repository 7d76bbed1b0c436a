// Opens the pages of real runs in a real browser. Screenshots are left in build/tests/screenshots.
#include "report/html/page.h"

#include <fmt/core.h>

#include "browser.h"
#include "command/workspace.h"

using namespace warpsan;

namespace {

// A folder and a file.
const std::string hostile_name = "a </script><b id='x'>\"&amp;.cu";

// What the checks below can call in the page. `all` and `one` look inside the finding that `pick` chose.
constexpr const char* helpers = R"js((() => {
  let chosen = document;
  window.pick = text => (chosen = [...document.querySelectorAll('section')].find(s => s.querySelector('dl, h2') &&
      (s.querySelector('dl') ?? s).textContent.includes(text))) != null;
  window.all = selector => [...chosen.querySelectorAll(selector)];
  window.one = selector => chosen.querySelector(selector);
  window.texts = selector => all(selector).map(e => e.textContent.trim()).join('|');
  window.box = selector => one(selector).getBoundingClientRect();
  window.steps = () => all('.steps li').map(e => `${e.classList[0]} ${e.children[0].textContent} ${e.children[1].textContent}`.trim()).join('|');
  // The steps at whose edges an arrow starts and ends on the screen.
  window.ends = kind => {
    const wire = one(`.steps g.${kind} .wire`);
    return [[0, -4], [wire.getTotalLength(), 12]].map(([along, shift]) => {
      const p = wire.getPointAtLength(along).matrixTransform(wire.getScreenCTM());
      return document.elementFromPoint(p.x + shift, p.y).closest('li').querySelector('b').textContent;
    }).join('>');
  };
  // The legend's letter for the colour under each lane's letter; '!' where the two disagree.
  window.lanes = () => all('.lanes').map(row => [...row.textContent].map((letter, lane) => {
    const cell = row.getExtentOfChar(lane), centre = new DOMPoint(cell.x + cell.width / 2, cell.y + cell.height / 2);
    const area = [...row.parentNode.querySelectorAll('path')].find(path => path.isPointInFill(centre));
    const key = all('.letter').find(e => e.textContent == letter);
    return getComputedStyle(area).fill == getComputedStyle(key).backgroundColor ? letter : '!';
  }).join('')).join('|');
  const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
      .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
      .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const ground = e => (c => c == 'rgba(0, 0, 0, 0)' ? ground(e.parentElement) : c)(getComputedStyle(e).backgroundColor);
  window.brightness = () => luminance(ground(document.body));
  // Text below WCAG's contrast of 4.5. A lane's letter has the colours of its legend.
  window.faint = () => [...document.querySelectorAll('body *:not(.lanes)')].filter(e => {
    if (![...e.childNodes].some(n => n.nodeType == 3 && n.data.trim())) return false;
    const ratio = luminance(getComputedStyle(e)[e instanceof SVGElement ? 'fill' : 'color']) / luminance(ground(e));
    return Math.max(ratio, 1 / ratio) < 4.5;
  }).map(e => e.outerHTML).slice(0, 3).join();
  // Labels that leave their figure.
  window.stray = () => [...document.querySelectorAll('figure text, figure li')].filter(e => {
    const inner = e.getBoundingClientRect(), outer = e.closest('figure').getBoundingClientRect();
    return inner.left < outer.left || inner.right > outer.right;
  }).map(e => e.outerHTML).join();
})())js";

class Pages : public Workspace {
 protected:
  // Opens what `command` writes, and checks what every page must do.
  void show(const std::string& name, const std::string& command, int status = 66) {
    CAPTURE(name);
    REQUIRE(
        shell(fmt::format("warpsan {} --html {}.html --json found.json ./bugs -- {}", command, name, name))
            .status == status);
    // Another process can make the same page from the JSON report.
    CHECK((render_page(report(), folder) == read(name + ".html").value()));
    load(name + ".html");
    CHECK(browser.ask(
              "document.querySelectorAll('script, img, link, #x, [src], a:not([href^=\"#\"])').length") ==
          "0");
    CHECK_THAT(browser.ask("document.title"), ContainsSubstring("warpsan: "));
    CHECK(browser.ask("document.querySelector('caption, .file').textContent") == hostile_name);

    browser.resize(420, 20000);
    browser.settle();
    CHECK(browser.holds("document.documentElement.scrollWidth <= innerWidth"));
    browser.resize(1400, 900);
    for (const std::string scheme : {"dark", "light"}) {
      browser.prefer(scheme);
      browser.photograph(fmt::format(BUILD_DIR "/tests/screenshots/{}-{}.png", name, scheme));
      CHECK(browser.holds(scheme == "dark" ? "brightness() < 0.1" : "brightness() > 0.9"));
      CHECK(browser.ask("faint()").empty());
    }
    CHECK(browser.ask("stray()").empty());
  }

  void load(const std::string& page) {
    browser.open(folder / page);
    browser.ask(helpers);
  }

  void pick(const std::string& text) { REQUIRE(browser.holds("pick('" + text + "')")); }
  std::string ask(const std::string& expression) { return browser.ask(expression); }

  void check_races() {
    show("races", "run");
    pick("missing_barrier<<<");
    CHECK(ask("steps()") ==
          "both barrier|earlier write|both missing: __syncthreads()|"
          "later __syncwarp lanes 0xffffffff|later read");
    CHECK(ask("ends('missing')") == "write>read");
    CHECK_THAT(ask("texts('.comment')"),
               ContainsSubstring(R"(/* </script><script>document.title = "taken"</script>|)"
                                 R"(</style></table><img src=x> &amp; "quoted" */)"));
    CHECK(ask("texts('.hot .string')") == "\"</script>\"");
    CHECK(ask("texts('.hot mark')") == "=|tile");
    CHECK_THAT(ask("one('.race .at').title"), ContainsSubstring(hostile_name + ":11"));

    pick("missing_release<<<");
    CHECK_THAT(ask("steps()"),
               ContainsSubstring(
                   "earlier write|earlier missing: __threadfence()|earlier atomicExch|later atomicAdd"));
    CHECK_THAT(ask("steps()"), ContainsSubstring("|later __threadfence|later read"));
    CHECK(ask("ends('holds')") == "atomicExch>atomicAdd");
    CHECK(ask("ends('missing')") == "write>read");

    pick("narrow_fence<<<");
    CHECK_THAT(ask("steps()"),
               ContainsSubstring(
                   "earlier write|earlier barrier|earlier __threadfence_block too narrow, by thread (0,0,0), "
                   "warp 0|earlier atomicExch by thread (0,0,0), warp 0|later atomicAdd"));
    pick("long_past<<<");
    CHECK_THAT(ask("steps()"),
               ContainsSubstring("|earlier steps that were not kept|earlier barrier 16 times|"));
    pick("cudaStreamWaitEvent");
    CHECK(ask("ends('missing')") == "write>read");
    CHECK_THAT(ask("texts('.sides h4')"), ContainsSubstring("produce"));

    CHECK(
        browser.holds("(document.querySelector('#show-stream-race').click(), !one('h2').checkVisibility())"));
    CHECK(browser.holds("pick('long_past<<<') && one('h2').checkVisibility()"));

    show("acquire", "run");
    CHECK_THAT(ask("steps()"),
               ContainsSubstring("earlier write|earlier __threadfence|earlier atomicExch|later atomicAdd"));
    CHECK_THAT(ask("steps()"), ContainsSubstring("|later missing: __threadfence()|later read"));
  }

  void check_waits() {
    const auto row = [](std::size_t first_lanes, char first, char rest, std::size_t lanes = 32) {
      return std::string(first_lanes, first) + std::string(lanes - first_lanes, rest);
    };
    show("waits", "run");
    pick("two_barriers<<<");
    CHECK(ask("lanes()") == fmt::format("{0}|{0}|{0}|{0}", row(20, 'A', 'B')));
    CHECK(ask("texts('.places span:first-child')") ==
          "80 threads waiting at a barrier|48 threads waiting at a barrier");
    pick("early_return<<<");
    CHECK(ask("lanes()") == fmt::format("{0}|{0}|{0}|{0}|{1}|{2}|{3}", row(32, 'A', 'B'), row(22, 'A', 'B'),
                                        row(0, 'A', 'B'), row(0, 'A', 'B', 8)));
    CHECK_THAT(ask("texts('.places li')"), ContainsSubstring("50 threads returnedline 67"));
    pick("wrong_mask<<<");
    CHECK(ask("lanes()") == row(16, 'B', 'C').replace(20, 1, "A"));
    pick("two_masks<<<");
    CHECK(ask("lanes()") == row(8, 'A', 'B'));
    CHECK_THAT(ask("texts('.places li')"),
               ContainsSubstring("8 threads waiting for lanes 0x0000ffff at __syncwarp"));
    pick("absent_lanes<<<");
    CHECK(ask("lanes()") == row(12, 'A', 'B'));
    CHECK_THAT(ask("texts('.places li')"), ContainsSubstring("20 threads waiting at a barrier"));
    pick("deadlock<<<");
    CHECK(ask("lanes()") ==
          fmt::format("{0}|{1}|{0}", row(32, 'A', 'A'), row(32, 'A', 'A').replace(5, 1, "B")));
    CHECK_THAT(ask("texts('.places li')"), ContainsSubstring("1 thread spinning"));
    browser.impair_vision("achromatopsia");
    browser.photograph(BUILD_DIR "/tests/screenshots/waits-grey.png");
    browser.impair_vision("none");
  }

  void check_memory() {
    const std::string bytes_touched =
        "all('figure > svg:nth-of-type(2) rect:not(.touched)').filter(e => { const b = "
        "e.getBoundingClientRect(), "
        "x = b.x + b.width / 2; return x > box('.touched').left && x < box('.touched').right; })"
        ".map(e => e.classList[0]).join(' ')";
    show("memory", "run");
    pick("unwritten<<<");
    CHECK(ask("texts('figure h4:first-child')") == "shared sums 64 bytes");
    CHECK(ask(bytes_touched) == "unwritten unwritten unwritten unwritten");
    CHECK(ask("Math.round(box('.unwritten').width / box('.object').width * 16)") == "6");
    pick("overrun<<<");
    CHECK(ask(bytes_touched) == "outside outside outside outside");
    CHECK(browser.holds("Math.abs(box('.hit').left - box('.object').right) < 1"));
    pick("underrun<<<");
    CHECK(ask("texts('.strong')") == "4-byte write at byte -4503599627370496");
    CHECK(
        browser.holds("box('.hit').right < box('.break').left && box('.break').right < box('.object').left"));
    CHECK_THAT(ask("texts('dd')"), ContainsSubstring("it starts 4503599627370496 bytes before the object"));
    pick("misaligned<<<");
    CHECK(ask("texts('figure > svg:nth-of-type(2) .axis')") == "88|96|104|112|120");
    pick("too_late<<<");
    CHECK(ask(bytes_touched) == "freed freed freed freed");
  }

  void check_schedules() {
    show("order", "explore --schedules 2");
    CHECK(ask("texts('.schedules ol:nth-of-type(1) li')") ==
          "blocks 0 to 1|blocks 2 to 6|block 7|blocks 8 to 11");
    CHECK(ask("texts('.schedules ol:nth-of-type(2) li')") ==
          "blocks 0 to 1|block 7|blocks 2 to 6|blocks 8 to 11");
    CHECK(ask("texts('.decides')") == "block 7|block 7");
    CHECK(ask("texts('.schedules code')") == "\"</script> winner two\"|\"</script> winner seven\"");

    // A picture reaches the page of `explore` from the process that found it.
    REQUIRE(shell("warpsan explore --schedules 2 --html merged.html ./bugs -- acquire").status == 66);
    load("merged.html");
    CHECK(ask("ends('holds')") == "atomicExch>atomicAdd");
  }

  void check_heat_map() {
    write(hostile_name,
          "__global__ void banks(float* out) {  // </script>\n"
          "  __shared__ float tile[32 * 33];\n"
          "  tile[threadIdx.x * 32] = 1;\n"
          "  __syncwarp();\n"
          "  tile[threadIdx.x * 2] = 1;\n"
          "  __syncwarp();\n"
          "  if (threadIdx.x < 16) out[threadIdx.x * 8] = tile[threadIdx.x * 2];\n"
          "}\n"
          "int main() { float* out; cudaMalloc(&out, 1024); banks<<<1, 32>>>(out); cudaDeviceSynchronize(); "
          "}\n");
    REQUIRE(shell("warpsan cc --warpsan-profile -o bugs " + join_words({hostile_name})).status == 0);
    show("profile", "run --profile", 0);
    CHECK(ask("texts('tbody .heat4')") == "31|16.0|1");
    CHECK(ask("texts('tbody .heat1')") == "1");
    CHECK(ask("texts('tfoot td')") == "3|32|1|16.0|2.0|1|1");
  }

  void check_a_thousand_findings(const Report& examples) {
    Report many;
    many.ending = Ending::exited;
    for (std::uint32_t n = 0; n < 1000; ++n) {
      Entry entry = examples.entries()[n % examples.entries().size()];
      entry.finding.locations.front().column = n + 1;
      many.add(entry);
    }
    write("many.html", render_page(many, folder));
    browser.resize(1400, 900);
    load("many.html");
    CHECK(ask("all('section').length") == "1000");
    const std::string in_view = "all('h2').filter(e => e.checkVisibility({contentVisibilityAuto: true}))";
    CHECK(browser.holds(in_view + ".length < 10"));
    ask("one('nav a:last-child').click()");
    browser.settle();
    CHECK(browser.holds("box('#finding-1000').top < innerHeight && " + in_view +
                        ".includes(one('#finding-1000 h2'))"));
  }

  Browser browser;
  const fs::path folder = split_at(shell("pwd").out, '\n').front();
};

}  // namespace

TEST_CASE_METHOD(Pages, "a browser shows every picture") {
  // As an editor on Windows would save it, with a comment in Latin-1.
  std::string source = "\xEF\xBB\xBF";
  for (const char c : read_file(SOURCE_DIR "/tests/unit/page/bugs.cu").value() + "// caf\xE9\n")
    source += c == '\n' ? "\r\n" : std::string(1, c);
  write(hostile_name, source);
  REQUIRE(shell("warpsan cc -o bugs " + join_words({hostile_name})).status == 0);

  check_races();
  check_waits();
  check_a_thousand_findings(report());
  check_memory();
  check_schedules();

  REQUIRE(shell("warpsan run --json found.json ./bugs -- races").status == 66);
  CHECK_THAT(read("found.json").value(), !ContainsSubstring("picture"));
  const Reply unwritable = shell("warpsan run --html missing/page.html ./bugs -- order");
  CHECK(unwritable.status == 2);
  CHECK(unwritable.out.empty());

  // The findings and pictures outlast their source.
  REQUIRE(shell("rm -r 'a <' && warpsan run --html bare.html ./bugs -- acquire").status == 66);
  load("bare.html");
  CHECK_THAT(ask("texts('.note')"), ContainsSubstring("written by thread (0,0,0)"));
  CHECK(ask("ends('missing')") == "write>read");

  check_heat_map();
}
