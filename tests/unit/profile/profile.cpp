#include <algorithm>
#include <sstream>

#include "check/profile/warp_requests.h"
#include "command/workspace.h"

using namespace warpsan;

namespace {

Words lines_of(const std::string& name) {
  return split_at(read_file(SOURCE_DIR "/tests/unit/profile/" + name).value(), '\n');
}

Words measurements(const std::string& name) {
  Words rows = lines_of(name);
  std::erase_if(rows, [](const std::string& row) { return row.starts_with('#'); });
  return rows;
}

// The counts of the line in rules.cu that ends in `// <- mark`.
Costs marked(const Profile& profile, const std::string& mark) {
  const std::string source = read_file(SOURCE_DIR "/tests/unit/profile/rules.cu").value();
  const std::string before = source.substr(0, source.find("// <- " + mark + "\n"));
  REQUIRE(before != source);
  Costs sum;
  for (const auto& [name, kernel] : profile)
    for (const auto& [at, costs] : kernel.lines)
      if (at.line == std::ranges::count(before, '\n') + 1) sum += costs;
  return sum;
}

}  // namespace

template <>
struct Catch::StringMaker<Costs> {
  static std::string convert(const Costs& c) {
    return Catch::Detail::stringify(std::vector{
        c.shared_requests, c.bank_conflicts, c.global_requests, c.sectors, c.ideal_sectors, c.branches,
        c.divergent_branches, c.atomics, c.colliding_atomics, c.contended_atomics, c.busiest_address});
  }
};

TEST_CASE("single requests cost what an H100 counted") {
  const Words rows = measurements("h100_requests.txt");
  REQUIRE(rows.size() == 156);
  for (const std::string& row : rows) {
    CAPTURE(row);
    std::istringstream fields(row);
    std::array<unsigned, 2> conflicts{}, sectors{};
    check::Request request;
    fields >> conflicts[0] >> conflicts[1] >> sectors[0] >> sectors[1] >> request.size;
    for (int lane = 0, element = 0; fields >> element; ++lane) {
      if (element >= 0) request.lanes |= LaneMask{1} << lane;
      request.addresses[lane] = std::uintptr_t{request.size} * element;
    }
    for (const bool writes : {false, true}) {
      request.writes = writes;
      CHECK(check::bank_conflicts(request) == conflicts[writes]);
      CHECK(check::sectors(request) == sectors[writes]);
    }
  }
}

TEST_CASE_METHOD(Workspace, "transposes and copies cost what an H100 counted") {
  const Reply reply =
      shell("warpsan run --profile --json found.json \"$SOURCE/tests/unit/profile/kernels.cu\"");
  REQUIRE(reply.status == 0);
  CHECK_THAT(reply.err, ContainsSubstring("warpsan: profile of transpose_unpadded, 1 launch\n"));
  CHECK_THAT(reply.err, ContainsSubstring("|      512     15872 |      512         4.0   4.0 |"));
  const Profile profile = report().profile.value();
  const Words rows = measurements("h100_kernels.txt");
  REQUIRE(rows.size() == profile.size());
  for (const std::string& row : rows) {
    CAPTURE(row);
    std::string kernel;
    Costs measured;
    std::istringstream(row) >> kernel >> measured.bank_conflicts >> measured.global_requests >>
        measured.sectors >> measured.ideal_sectors >> measured.divergent_branches;
    const Costs counted = profile.at(kernel).total();
    CHECK(counted.bank_conflicts == measured.bank_conflicts);
    CHECK(counted.global_requests == measured.global_requests);
    CHECK(counted.sectors == measured.sectors);
    CHECK(counted.ideal_sectors == measured.ideal_sectors);
    // nvcc turns the short conditions of these two into predicates, which the GPU does not count.
    const int predicated = kernel == "copy_offset" ? 1 : kernel == "reduce_interleaved" ? 4 * 6 : 0;
    CHECK(counted.divergent_branches == measured.divergent_branches + predicated);
  }
}

TEST_CASE_METHOD(Workspace, "each line of a built program is counted by the rules") {
  REQUIRE(shell("warpsan cc --warpsan-profile \"$SOURCE/tests/unit/profile/rules.cu\" -o rules").status == 0);
  CHECK(shell("./rules").err.empty());

  for (const std::string options : {"--seed 0 --jobs 1", "--seed 1 --jobs 3", "--seed 2", "--seed reverse"}) {
    CAPTURE(options);
    REQUIRE(shell("warpsan run --profile --json found.json ./rules " + options).status == 0);
    const Profile profile = report().profile.value();
    const auto line = [&](const std::string& mark) { return marked(profile, mark); };

    CHECK(line("whole_warps") ==
          Costs{.global_requests = 1, .sectors = 4, .ideal_sectors = 4, .branches = 2});
    CHECK(
        line("halves") ==
        Costs{
            .global_requests = 2, .sectors = 8, .ideal_sectors = 4, .branches = 2, .divergent_branches = 2});
    CHECK(line("shared_cases") == Costs{.branches = 2});
    CHECK(line("rejoined") == Costs{.global_requests = 2, .sectors = 8, .ideal_sectors = 8});
    CHECK(line("leaves_scope") == Costs{.branches = 8, .divergent_branches = 8});
    CHECK(line("after_break") == Costs{.global_requests = 8, .sectors = 32, .ideal_sectors = 32});
    CHECK(profile.at("branches").total().divergent_branches == 10);

    CHECK(profile.at("atomics").launches == 2);
    CHECK(line("one") == Costs{.shared_requests = 12,
                               .atomics = 384,
                               .colliding_atomics = 372,
                               .contended_atomics = 384,
                               .busiest_address = 64});
    CHECK(line("each_warp") ==
          Costs{.shared_requests = 12, .atomics = 384, .colliding_atomics = 372, .busiest_address = 32});
    CHECK(line("each_lane") ==
          Costs{.shared_requests = 12, .atomics = 384, .contended_atomics = 384, .busiest_address = 2});
    CHECK(line("each_block") == Costs{.global_requests = 6,
                                      .sectors = 6,
                                      .ideal_sectors = 6,
                                      .branches = 12,
                                      .divergent_branches = 6,
                                      .atomics = 6,
                                      .contended_atomics = 6,
                                      .busiest_address = 3});

    CHECK(line("asynchronous") == Costs{.shared_requests = 1,
                                        .bank_conflicts = 4,
                                        .global_requests = 1,
                                        .sectors = 16,
                                        .ideal_sectors = 16});
    CHECK(line("recursive") ==
          Costs{.global_requests = 3, .sectors = 12, .ideal_sectors = 12, .branches = 4});
    CHECK(line("generic") == Costs{.shared_requests = 1,
                                   .bank_conflicts = 1,
                                   .global_requests = 1,
                                   .sectors = 3,
                                   .ideal_sectors = 3});
    CHECK(line("bytewise") == Costs{.shared_requests = 3,
                                    .bank_conflicts = 21,
                                    .global_requests = 3,
                                    .sectors = 12,
                                    .ideal_sectors = 3});

    CHECK(line("after_wait") == Costs{.global_requests = 2, .sectors = 8, .ideal_sectors = 8});
    CHECK(line("locked") == Costs{.shared_requests = 64});
    CHECK(profile.at("idle") == KernelProfile{.launches = 1, .counted = true});
  }

  const Reply hung = shell("warpsan run --profile ./rules -- hang");
  CHECK(hung.status == 66);
  CHECK_THAT(hung.err, ContainsSubstring("spins, waiting for another thread"));
  CHECK_THAT(shell("warpsan explore --profile ./rules").err, ContainsSubstring("only for 'warpsan run'"));
}

TEST_CASE_METHOD(Workspace, "without the flag nothing that counts is compiled in, and a profile says so") {
  write("plain.cu",
        "__global__ void fill(int* p) { p[threadIdx.x] = 1; }\n"
        "int main() { int* p; cudaMalloc(&p, 128); fill<<<1, 32>>>(p); cudaDeviceSynchronize(); }\n");
  REQUIRE(shell("warpsan cc plain.cu -o plain").status == 0);
  CHECK(shell("grep -c -e __warpsan_count -e __warpsan_note_operand -e __warpsan_gather plain").out == "0\n");
  CHECK_THAT(
      shell("warpsan run --profile ./plain").err,
      ContainsSubstring("fill, 1 launch, not counted: compile it with 'warpsan cc --warpsan-profile'"));
}
