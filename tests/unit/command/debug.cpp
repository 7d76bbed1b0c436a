// A real gdb, in batch mode, on debugged.cu. Each test case compiles once.
#include <fmt/core.h>

#include <regex>

#include "workspace.h"

using namespace warpsan;

namespace {

class Debugging : public Workspace {
 public:
  Debugging() { write("a.cu", source_); }

  // The line that ends with this comment.
  [[nodiscard]] std::string line(const std::string& mark) const {
    const std::size_t at = source_.find("// " + mark + "\n");
    REQUIRE(at != std::string::npos);
    return fmt::format("a.cu:{}", 1 + std::ranges::count(source_.substr(0, at), '\n'));
  }

  // What gdb and the program print. Each command runs even if one before it has failed.
  [[nodiscard]] std::string session(const std::string& arguments, const Words& commands) const {
    Words gdb{"-nx", "-batch"};
    for (const std::string& command : commands) append(gdb, {"-ex", command});
    return shell(fmt::format("warpsan debug {} {} 2>&1", join_words({"--gdb=" + join_words(gdb)}), arguments))
        .out;
  }

 private:
  std::string source_ = read_file(SOURCE_DIR "/tests/unit/command/debugged.cu").value();
};

// The transcript has these in this order, and no error of the extension.
void check(const std::string& transcript, const Words& parts) {
  INFO(transcript);
  std::size_t at = 0;
  for (const std::string& part : parts) {
    INFO("missing or out of order: " << part);
    const std::size_t found = transcript.find(part, at);
    CHECK(found != std::string::npos);
    if (found != std::string::npos) at = found + part.size();
  }
  CHECK(transcript.find("Python") == std::string::npos);
}

std::string squeezed(const std::string& text) { return std::regex_replace(text, std::regex(" +"), " "); }

}  // namespace

TEST_CASE_METHOD(Debugging, "gdb works inside kernels") {
  const auto breaking = [&](const std::string& where) {
    return fmt::format("--seed 0 --printf 1:3,1 --break {} a.cu -- rotate", join_words({where}));
  };

  INFO("names print and work in conditions");
  check(session(breaking(line("store") +
                         " if blockIdx.x == 1 && threadIdx.x == 3 && own > 31 && tile[0][1] == 3"),
                {"print threadIdx", "print blockIdx.x", "print blockDim", "print gridDim.x", "print own",
                 "print sum", "print history", "print pair", "print scaler.factor", "print scaler.in[5]",
                 "print tile[1][3]", "print tile[0]", "print extra[35]", "print counter", "print weights",
                 "print narrow", "set var sum = 1", "continue"}),
        {"printed 1 35\n",
         "block (1,0,0), thread (3,1,0), warp 1, lane 3",
         "= {x = 3, y = 1, z = 0}",
         "= 1\n",
         "= {x = 32, y = 2, z = 1}",
         "= 2\n",
         "= 35\n",
         "= 59\n",
         "= {35, 1, 2}",
         "= {first = 4, second = 2}",
         "= 3\n",
         "= 5\n",
         "= 105\n",
         "= {0, 3, 6, 9,",
         "= 3.5\n",
         "= 7\n",
         "= {0.5, 1.5}",
         "= {half = 1.25, brain = -3}",
         "a copy of 'sum'",
         "exited normally"});

  INFO("a step stays on its thread over a barrier and a shuffle, past the other threads' breakpoints");
  const std::string stepped =
      session(breaking(line("barrier") + " if threadIdx.x == 4"),
              {"break " + line("call") + " if threadIdx.x != 4", "next", "next", "step", "print value",
               "print by", "bt", "finish", "advance " + line("shuffle"), "next", "print threadIdx",
               "print sum", "delete", "next", "next", "next", "next"});
  check(stepped, {"// barrier", "// after", "// call", "// bump", "= (int &)", ": 0\n", "= 15\n", "bump (",
                  "rotate (", "// shuffle", "printf(", "= {x = 4, y = 0, z = 0}", "= 40\n", "// store",
                  "// end", "thread (4,0,0) has returned]"});
  CHECK(stepped.find("Switching focus") == stepped.rfind("Switching focus"));

  INFO("backtraces go through calls that are and are not inlined, and end at the kernel");
  const std::string traced =
      session(breaking(line("scale")),
              {"print *this", "delete", "tbreak rotate", "continue", "print out != 0", "watch sum",
               "continue", "delete", "break " + line("bottom") + " if n == 0", "continue", "bt"});
  check(traced, {"factor = 3}", "// first", "= true", "New value", "#0", "depth (n=0)", "#1", "depth (n=1)",
                 "#2", "depth (n=2)", "#3", "rotate (out="});
  CHECK_THAT(traced, !ContainsSubstring("#4"));

  INFO("other threads can be listed, looked at and stepped");
  check(squeezed(session(breaking(line("fill") + " if own == 34"),
                         {"info cuda kernels", "info cuda blocks", "info cuda threads", "info cuda warps",
                          "info cuda lanes", "cuda thread 9,1", "cuda block 1", "cuda nonsense",
                          "cuda thread (7,0,0)", "bt", "print own", "print threadIdx.x", "cuda warp 1 lane 2",
                          "print own", "cuda warp 0 lane 8", "next", "print own", "cuda"})),
        {"* 0 (2,1,1) (32,2,1) 1 rotate",
         "0 (0,0,0) 34 at a barrier " + line("barrier"),
         "(0,0,0) (0,0,0) (1,1,0) 34 at a barrier " + line("barrier"),
         "* 0 (0,0,0) (2,1,0) (2,1,0) 1 running " + line("fill"),
         "(3,1,0) (31,1,0) 29 not started",
         "0 0xffffffff at a barrier",
         "1 0x00000003 at a barrier",
         "* 1 0x00000004 running",
         "* 2 (2,1,0) running",
         "has not started",
         "has ended or not started",
         "Usage: cuda",
         "// barrier",
         "rotate (",
         "= 7\n",
         "= 7\n",
         "// fill",
         "= 34\n",
         "// after",
         "= 8\n",
         "thread (8,0,0), warp 0, lane 8"});

  INFO("a race stops at the later access, and again at the earlier one in the right round");
  check(session("--seed 0 a.cu -- race",
                {"print round", "print threadIdx.x", "warpsan other", "print round", "print threadIdx.x",
                 "bt", "continue", "print threadIdx.x", "next", "print threadIdx.x"}),
        {"[data-race]", "called from race at " + line("puts"), "Stopped at a finding", "// put\n", "= 2\n",
         "= 1\n", "earlier access", "// get", "= 2\n", "= 0\n", "race (", "Stopped at a finding", "= 1\n",
         "\t}\n", "= 1\n"});
  check(session("--seed 0 a.cu -- across", {"print mine", "warpsan other", "print mine"}),
        {"block (1,0,0), thread (3,0,0)", "= 10\n", "block (0,0,0), thread (3,0,0)", "= 0\n"});

  INFO("other findings stop in their thread");
  check(session("a.cu -- overrun", {"print index", "warpsan other", "continue"}),
        {"[out-of-bounds]", "thread (32,0,0)", "// overrun", "= 128\n", "not a race", "warpsan: 1 error",
         "exited with code 0102"});
  check(session("--seed 0 a.cu -- diverge", {"print side", "cuda thread 32", "print side"}),
        {"[barrier-divergence]", "// left", "= 0\n", "// right", "= 1\n"});
  check(squeezed(session("a.cu -- hang", {"print threadIdx.x", "info cuda blocks"})),
        {"[deadlock]", "// spin", "= 5\n", "63 at a barrier " + line("stuck")});
  check(session("a.cu -- api", {"print which", "print values[9]", "print counter"}),
        {"[api-error]", "// api", "= \"api\"", "= 9\n", "= 7\n"});

  INFO("settings and suppressions decide what stops");
  check(session("--break main a.cu -- race", {"set warpsan stop none", "set cuda break_on_launch application",
                                              "continue", "print out != 0", "continue"}),
        {"Stopped at the launch of race", "= true", "[data-race]", "exited with code 0102"});
  write("known.supp", "function=put\n");
  CHECK_THAT(session("--suppress known.supp a.cu -- race", {}),
             ContainsSubstring("1 suppressed") && !ContainsSubstring("Stopped"));
  check(session("a.cu -- arguments 'a $b \"c'", {}), {"[./a] [a $b \"c]"});

  INFO("a debug build has the schedule and the bits of any other");
  const Reply usual = shell("warpsan run --seed 6 a.cu -- faithful");
  CHECK_THAT(usual.out, ContainsSubstring("8.3:0x"));
  CHECK(shell("warpsan run --seed 6 -G a.cu -- faithful").out == usual.out);

  INFO("an editor drives the toolkit's cuda-gdb through the machine interface");
  REQUIRE(shell("warpsan cc -G a.cu -o app").status == 0);
  write("editor",
        fmt::format(
            "-enable-frame-filters\n-break-insert -c \"own == 4\" {}\n-exec-arguments rotate\n-exec-run\n"
            "-break-insert {}\n-exec-next\n-stack-list-frames\n-data-evaluate-expression threadIdx.x\n",
            line("barrier"), line("after")));
  const std::string machine = shell("\"$(warpsan toolkit)/bin/cuda-gdb\" -nx -q -i mi app <editor").out;
  check(machine,
        {"breakpoint-hit", "^done,stack=[frame={level=\"0\"", "func=\"rotate\"", "^done,value=\"4\""});
  CHECK_THAT(machine, !ContainsSubstring("level=\"1\""));
}

TEST_CASE_METHOD(Workspace, "the README leads to the cause of the histogram's race in gdb") {
  const std::string readme = read_file(SOURCE_DIR "/README.md").value();
  const std::size_t start = readme.find("$ build/bin/warpsan debug");
  REQUIRE(start != std::string::npos);
  const Words lines = split_at(readme.substr(start, readme.find("```", start) - start), '\n');
  std::string typed;
  Words shown;
  for (const std::string& line : Words(lines.begin() + 1, lines.end())) {
    if (line.starts_with("(gdb) "))
      typed += line.substr(6) + "\n";
    else if (line != "...")
      shown.push_back(squeezed(line));
  }
  write("typed", typed);
  const std::string command = lines.front().substr(std::string_view("$ build/bin/").size());
  check(squeezed(shell("cp -r \"$SOURCE/kernels\" . && " + command + " --gdb=-nx <typed 2>&1").out), shown);
}

TEST_CASE_METHOD(Workspace, "a wrong call of the debugger names its cause") {
  CHECK_THAT(shell("WARPSAN_GDB=no-such-gdb warpsan debug a.cu").err, ContainsSubstring("needs gdb"));
  CHECK_THAT(shell("warpsan run --break 3 a.cu").err, ContainsSubstring("only for 'warpsan debug'"));
}
