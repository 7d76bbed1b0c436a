// Feeds the parser mutations of valid PTX. It must return or throw Malformed, with no sanitizer report.
//
// Usage: fuzz_ptx_parser [ROUNDS]
#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "model/random.h"
#include "ptx/parser.h"

namespace {

constexpr std::array snippets = {
    "{ .reg .pred p, q; .reg .b32 r<4>; setp.lt.and.s32 p|q, %1, -5, !q; @!p selp.b32 %0, r0, 0x7fU, p; }",
    "AGAIN: mad.lo.cc.u32 x, x, 3, 1; // carry\n @p bra.uni AGAIN; /* done */ exit;",
    "ld.relaxed.gpu.global.L2::128B.v4.u32 {%0, %1, _, %3}, [%4 + 16 * 2 - 4];",
    "fma.rz.f32 %0, -1.5e-3, 0f3F800000, .25; add.f64 d, 0d3FF0000000000000, 1.0 / 3.0;",
    "lop3.b32 d, a, b, c, ((0xf0 & ~0xcc) | 0b101 ^ 017) << 1 >> 1 % WARP_SZ ? 1 >= 2 : !0;",
    ".reg .v4 .f32 v; mov.u32 v.x, %tid.x; vadd4.u32.u32.u32.sat d.b10, a.b3210, b, c;",
    ".pragma \"nounroll\"; .loc 1 2 3\n call (r), f, (a, b); tex.2d.v4.f32.f32 {a, b}|p, [t, {x, y}];",
};

class Mutator {
 public:
  std::string next() {
    std::string text = snippet();
    for (std::size_t edits = 1 + below(3); edits > 0; --edits) edit(text);
    return text;
  }

 private:
  std::size_t below(std::size_t limit) { return random_.below(limit); }
  std::string snippet() { return snippets[below(snippets.size())]; }

  void edit(std::string& text) {
    const std::size_t at = below(text.size() + 1);
    const std::string other = snippet();
    const std::string piece = other.substr(below(other.size()), 1 + below(8));
    switch (below(5)) {
      case 0:
        text.erase(at, 1 + below(4));
        break;
      case 1:
        text.replace(at, below(4), piece);
        break;
      case 2:
        text.insert(at, 1, static_cast<char>(below(256)));
        break;
      case 3:
        text.insert(at, 1 + below(100), piece.front());
        break;
      default:
        text.resize(at);
    }
  }

  warpsan::Random random_{1};
};

bool parses(const std::string& text) {
  // Without a terminator, so that reading one byte too far is an error.
  const std::vector<char> exact(text.begin(), text.end());
  try {
    warpsan::ptx::parse({exact.data(), exact.size()});
    return true;
  } catch (const warpsan::ptx::Malformed&) {
    return false;
  }
}

}  // namespace

int main(int argc, char** argv) {
  for (const char* snippet : snippets) warpsan::ptx::parse(snippet);
  const long rounds = argc > 1 ? std::stol(argv[1]) : 10000;
  Mutator mutator;
  long accepted = 0;
  for (long round = 0; round < rounds; ++round) accepted += parses(mutator.next()) ? 1 : 0;
  std::printf("%ld of %ld mutations parsed\n", accepted, rounds);
  // Mutations that all fail, or all pass, would exercise little.
  return accepted > rounds / 20 && accepted < rounds / 2 ? 0 : 1;
}
