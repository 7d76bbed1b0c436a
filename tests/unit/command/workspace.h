// An empty folder and an empty cache, in which a test types shell commands with the built warpsan on PATH.
#pragma once

#include "catch.h"
#include "cli/process.h"
#include "report/json.h"

namespace warpsan {

struct Reply {
  int status;
  std::string out;
  std::string err;
};

class Workspace {
 public:
  Workspace() { create_directory(work_); }

  void write(const fs::path& name, std::string_view text) const {
    create_directories((work_ / name).parent_path());
    write_file(work_ / name, text);
  }

  [[nodiscard]] std::optional<std::string> read(const fs::path& name) const {
    return read_file(work_ / name);
  }

  [[nodiscard]] Report report(const fs::path& name = "found.json") const {
    return read_json(read(name).value()).value();
  }

  // $SOURCE and $BUILD are the project's folders. The reply is logged for the next assertion that fails.
  Reply shell(const std::string& line) const {
    const int status =
        execute({.words = {"bash", "-c", "cd \"$0\" && exec </dev/null && " + line, work_},
                 .environment = {"PATH=" BUILD_DIR "/bin:" + environment("PATH").value_or(""),
                                 ("SOURCE=" SOURCE_DIR), ("BUILD=" BUILD_DIR),
                                 "WARPSAN_OPTIONS=", "WARPSAN_CACHE=" + (root_ / "cache").string()},
                 .output = root_ / "out",
                 .errors = root_ / "err"});
    Reply reply{status, read_file(root_ / "out").value(), read_file(root_ / "err").value()};
    UNSCOPED_INFO("$ " << line << "\n" << reply.out << reply.err);
    return reply;
  }

 private:
  TemporaryFolder root_;
  fs::path work_ = root_ / "work";
};

// Two threads write one word, on line 1.
inline constexpr std::string_view racy_kernel =
    "__global__ void race(int* p) { *p = threadIdx.x; }\n"
    "void run_race() { int* p; cudaMalloc(&p, 4); race<<<1, 2>>>(p); cudaDeviceSynchronize(); }\n";

}  // namespace warpsan
