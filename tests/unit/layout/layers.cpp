// Which folder of emu/ may use which, through an #include or by declaring one of its types.
#include "catch.h"
#include "layout/sources.h"

using namespace layout;
using Lines = std::vector<std::string>;

namespace {

// From the bottom up. A new folder needs a row. Where two folders may use each other, the row says why.
const Rules layers{
    // The headers that programs include, as one whole.
    {"include", {"include/*"}},
    {"include/aliases", {"include/*"}},
    {"include/cooperative_groups", {"include/*"}},
    {"include/crt", {"include/*"}},
    {"include/driver", {"include/*"}},
    {"include/libraries", {"include/*"}},
    {"include/libraries/warpsan", {"include/*"}},
    {"include/numbers", {"include/*"}},
    {"include/nvtx3", {"include/*"}},
    {"include/warpsan", {"include/*"}},
    {"include/warpsan/driver", {"include/*"}},
    {"testing/cmake", {"<catch2>"}},
    {"testing/warpsan", {"<catch2>"}},

    {"abi", {}},
    {"ptx", {}},
    {"model", {"abi"}},
    {"memory", {"abi", "model"}},
    {"streams", {"abi", "model"}},
    // The writer of report files chooses among the formats, and the page shows the other formats' words.
    {"report", {"abi", "model", "report/html"}},
    {"report/source", {"model"}},
    {"report/html", {"abi", "model", "report"}},

    // The engines know no checker, and neither knows the other.
    {"exec", {"abi", "model", "memory", "<boost>"}},
    {"exec/sync", {"abi", "model", "exec"}},
    {"exec/threads", {"abi", "model", "exec", "exec/sync"}},
    {"exec/warps", {"abi", "model", "exec", "exec/sync"}},
    {"exec/async", {"abi", "model"}},
    {"exec/grid", {"abi", "model", "exec", "<tbb>"}},

    // The checkers know no engine.
    {"check/exemptions", {"abi"}},
    {"check/order", {"abi", "model"}},
    {"check/values", {"abi", "model", "memory", "check/exemptions"}},
    {"check/bounds", {"abi", "model", "memory"}},
    {"check/shadow", {"abi", "model", "memory", "check/exemptions", "check/order"}},
    {"check/async", {"abi", "model", "check/order", "check/shadow"}},
    {"check/describe",
     {"abi", "model", "memory", "check/exemptions", "check/order", "check/bounds", "check/shadow",
      "check/async"}},
    {"check/profile", {"abi", "model", "check/describe"}},
    {"check/streams", {"abi", "model", "memory", "check/exemptions", "check/order", "check/describe"}},

    // These three use one another: a launch reports to the session and stops in the debugger, which both look
    // at
    // the launches that are running.
    {"runtime/session",
     {"abi", "model", "streams", "report", "report/source", "runtime/debugger", "runtime/launch"}},
    {"runtime/debugger",
     {"abi", "model", "check/describe", "report", "runtime/session", "runtime/modules", "runtime/launch"}},
    {"runtime/launch",
     {"abi", "model", "memory", "streams", "exec/*", "check/*", "runtime/session", "runtime/modules",
      "runtime/debugger"}},
    {"runtime/modules", {"abi", "model", "memory", "runtime/session"}},
    {"runtime/hooks",
     {"abi", "model", "memory", "exec/*", "check/*", "runtime/session", "runtime/modules", "runtime/debugger",
      "runtime/launch"}},
    // Graphs are part of the Context: any call on a stream may become a node.
    {"runtime/context",
     {"include/*", "abi", "model", "memory", "streams", "check/describe", "check/streams", "runtime/session",
      "runtime/modules", "runtime/launch", "runtime/context/graphs"}},
    {"runtime/context/graphs", {"streams", "runtime/context"}},

    // No API sees inside another, and nothing uses an API. The driver API calls the runtime API as a program
    // would. The libraries share api/library.
    {"api/cudart", {"include/*", "abi", "streams", "runtime/modules", "runtime/launch", "runtime/context/*"}},
    {"api/library",
     {"include/*", "abi", "model", "memory", "streams", "runtime/session", "runtime/context/*"}},
    {"api/dense", {"include/*", "runtime/session", "runtime/context", "api/library", "<boost>"}},
    {"api/nvrtc", {"include/*", "abi", "model", "runtime/modules", "runtime/context"}},
    {"api/driver",
     {"<boost>", "api/library", "include/*", "abi", "model", "memory", "streams", "runtime/session",
      "runtime/debugger", "runtime/modules", "runtime/context/*"}},
    {"api/python", {"abi", "runtime/session", "runtime/context/*"}},
    {"api/blas", {"include/*", "runtime/session", "runtime/context", "api/library", "api/dense", "<boost>"}},
    {"api/solver", {"include/*", "runtime/context", "api/library", "api/dense"}},
    {"api/rand", {"include/*", "runtime/session", "runtime/context", "api/library", "<boost>"}},
    {"api/fft", {"include/*", "runtime/session", "runtime/context", "api/library"}},
    {"api/sparse", {"include/*", "runtime/context", "api/library"}},
    {"api/nccl",
     {"include/*", "model", "streams", "runtime/session", "runtime/context/*", "api/library", "mpi/runtime"}},
    {"api/warpsan", {"testing/warpsan", "report", "runtime/session", "runtime/launch", "runtime/context"}},

    {"mpi/protocol", {"abi", "model"}},
    {"mpi/runtime",
     {"abi", "model", "streams", "check/bounds", "runtime/session", "runtime/modules", "runtime/context"}},
    {"mpi/calls",
     {"abi", "model", "streams", "runtime/session", "runtime/launch", "mpi/protocol", "mpi/runtime"}},

    // The compiler shares only abi/ and the table of exemptions with the runtime. Its top folder holds both
    // what
    // all steps use (llvm.h, settings.h) and the pipeline that calls them.
    {"compiler", {"abi", "<llvm>", "compiler/*"}},
    {"compiler/library", {"abi"}},
    {"compiler/ir", {"abi", "<llvm>", "check/exemptions", "compiler", "compiler/library"}},
    {"compiler/analysis", {"abi", "<llvm>", "check/exemptions", "compiler", "compiler/ir"}},
    {"compiler/debug", {"abi", "<llvm>", "compiler", "compiler/ir", "compiler/analysis"}},
    {"compiler/frontend/plugin", {"<llvm>", "<clang>"}},
    {"compiler/frontend/ptx", {"abi", "ptx", "<llvm>", "compiler", "compiler/ir"}},
    {"compiler/frontend",
     {"abi", "ptx", "<llvm>", "compiler", "compiler/ir", "compiler/debug", "compiler/frontend/ptx"}},
    {"compiler/frontend/foreign", {"abi", "<llvm>", "compiler", "compiler/ir", "compiler/frontend"}},
    {"compiler/instrument", {"abi", "<llvm>", "compiler", "compiler/ir", "compiler/analysis"}},
    {"compiler/instrument/values", {"abi", "<llvm>", "compiler", "compiler/ir", "compiler/analysis"}},
    {"compiler/host", {"abi", "<llvm>", "compiler", "compiler/ir"}},
    {"compiler/codegen", {"abi", "<llvm>", "compiler", "compiler/ir", "compiler/frontend", "compiler/host"}},
    {"compiler/codegen/threads", {"abi", "<llvm>", "compiler", "compiler/ir"}},
    {"compiler/codegen/warps",
     {"abi", "<llvm>", "compiler", "compiler/ir", "compiler/analysis", "compiler/codegen/threads"}},
    {"compiler/tool", {"<llvm>", "compiler", "compiler/codegen", "compiler/frontend/foreign"}},

    // The command starts programs and reads their reports. Its top folder holds both what the sub-commands
    // use and
    // the help that describes them.
    {"cli", {"abi", "model", "report", "cli/compare", "cli/ranks"}},
    {"cli/nvrtc", {"model", "cli"}},
    {"cli/sandbox", {}},
    {"cli/ranks", {"model", "report", "cli"}},
    {"cli/compare", {"model", "report", "cli", "<boost>"}},
    {"cli/explore", {"model", "report", "mpi/protocol", "cli", "cli/sandbox", "cli/ranks"}},
    {"cli/fix", {"model", "report", "report/source", "cli", "cli/explore"}},
    {"cli/tool", {"report", "cli/*"}},

    // These are compiled on the user's machine, against PyTorch.
    {"python/warpsan/native", {"abi"}},
    {"python/warpsan/native/include/ATen/cuda", {}},
    {"python/warpsan/native/include/c10/cuda/impl", {}}};

// Compared with, so that a failure prints the lines.
const Lines none;

// A small tree that keeps its rules, until `low/user.h` gets this text.
Lines breaches_with(const std::string& text) {
  const Rules rules{{"base", {}}, {"low", {"base"}}, {"low/inner", {"low"}}, {"high", {"low/*", "<llvm>"}}};
  return find_breaches(
      {{"base/a.h", "namespace app {\nstruct Base {};\n}  // namespace app\n"},
       {"low/user.h", text},
       {"low/inner/b.h", "#include \"low/user.h\"\n"},
       {"high/c.h",
        "#include <llvm/IR/Module.h>\n#include \"low/inner/b.h\"\n"
        "namespace app::high {\nclass Base final : Other {\n  int x;\n};\n}  // namespace app::high\n"}},
      rules);
}

}  // namespace

TEST_CASE("each folder of emu uses only what its rule allows") {
  CHECK(find_breaches(read_sources(SOURCE_DIR "/emu"), layers) == none);
}

TEST_CASE("no folder of emu has more than 40 files") {
  CHECK(find_crowded_folders(read_sources(SOURCE_DIR "/emu"), 40) == none);
}

TEST_CASE("the layering test sees a forbidden include") {
  CHECK(breaches_with("#include <fmt/core.h>\n#include \"base/a.h\"\n") == none);
  const std::string line =
      GENERATE("#include \"high/c.h\"", "#include \"low/inner/b.h\"", "#include \"inner/b.h\"",
               "#include \"../high/c.h\"", "#include <llvm/IR/Module.h>");
  CHECK(breaches_with(line) == Lines{"low/user.h: " + line});
}

TEST_CASE("the layering test sees a forward declaration of another layer's type") {
  const Lines breach{"low/user.h: class Base;"};
  CHECK(breaches_with("namespace app {\nnamespace high {\nclass Base;\n}\n}  // namespace app\n") == breach);
  CHECK(breaches_with("namespace llvm {\nclass Base;\n}\n") == breach);
  // The one that it may use has the same name.
  CHECK(breaches_with("namespace app {\nnamespace high {\n}\nstruct Base;\n}  // namespace app\n") == none);
}

TEST_CASE("the layering test wants one rule for each folder") {
  CHECK(find_breaches({{"new/a.h", ""}}, {{"old", {}}}) ==
        Lines{"new has no rule", "old has a rule but no sources"});
}

TEST_CASE("a folder's files are counted without those of its sub-folders") {
  const Sources sources{{"a/1.h", ""}, {"a/2.h", ""}, {"a/b/1.h", ""}, {"a/b/2.py", ""}, {"a/b/3.h", ""}};
  CHECK(find_crowded_folders(sources, 2) == Lines{"a/b"});
}
