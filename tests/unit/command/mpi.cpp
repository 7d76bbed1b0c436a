#include <set>

#include "cli/installation.h"
#include "workspace.h"

using namespace warpsan;

namespace {

using Places = std::set<std::pair<std::string, std::uint32_t>>;

// The MPI that WARPSAN_MPI names, as the command would find it.
class MpiWorkspace : public Workspace {
 public:
  MpiWorkspace() {
    constexpr int skipped_status = 77;
    if (!find_on_path("mpicc")) std::exit(skipped_status);
  }

  Reply run(const std::string& line) const {
    return shell(
        "export WARPSAN_CACHE=$BUILD/test-cache FAULTS=$SOURCE/tests/programs/mpi/parts/faults.cu "
        "UCX_TLS=self,sm "
        "OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1 "
        "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 SUFFIX=${WARPSAN_MPI:+.$WARPSAN_MPI}; " +
        line);
  }

  // Holds the findings against the comments in faults.cu.
  Reply scene(const std::string& name) const {
    const Reply reply = run("warpsan run --ranks 3 --json found.json \"$FAULTS\" -- " + name);
    check_places(name);
    return reply;
  }

  void check_places(const std::string& name) const {
    Places wanted, found;
    const std::string source = read_file(SOURCE_DIR "/tests/programs/mpi/parts/faults.cu").value();
    const std::string mark = "// " + name + ": ";
    for (std::size_t at = 0; (at = source.find(mark, at)) != std::string::npos;) {
      at += mark.size();
      const std::string_view before(source.data(), at);
      wanted.emplace(source.substr(at, source.find('\n', at) - at), 1 + std::ranges::count(before, '\n'));
    }
    const Report all = report();
    for (const Entry& entry : all.entries())
      found.emplace(name_of(entry.finding.kind), entry.finding.locations.at(0).line);
    CHECK(found == wanted);
  }
};

}  // namespace

TEST_CASE_METHOD(MpiWorkspace, "mpi: each scene gets its findings and its status") {
  Reply reply = scene("buffers");
  CHECK_THAT(reply.err, ContainsSubstring("MPI_Irecv may use its buffer until its request has completed"));
  CHECK_THAT(reply.err, ContainsSubstring("in:     ranks 0-2; "));
  CHECK(reply.status == found_error_status);

  reply = scene("cycles");
  CHECK_THAT(reply.err, ContainsSubstring("3 ranks wait for one another in a cycle, unless MPI buffers"));
  CHECK_THAT(reply.err, ContainsSubstring("for rank 1, which called MPI_Barrier instead"));
  CHECK_THAT(reply.out, ContainsSubstring("2 went on"));

  CHECK(scene("unmodelled").out == "3\n");
  CHECK_THAT(scene("vector").err, ContainsSubstring("private heap of the host, which a kernel cannot reach\n"
                                                    "          it looks like a std::vector"));
  CHECK_THAT(scene("library").err,
             ContainsSubstring("rank 1 follows a pointer into the private memory of rank 0"));

  CHECK(scene("aborts").status == 7);
  CHECK(report().ending == Ending::crashed);

  reply = scene("dies");
  CHECK_THAT(reply.err, ContainsSubstring("rank 2 ended with status 137"));
  CHECK(report().entries().at(0).finding.ranks == std::vector{0, 2});
  CHECK(reply.status == found_error_status);
}

TEST_CASE_METHOD(MpiWorkspace, "mpi: calls that go past warpsan do not pass for clean") {
  write("direct.cu", R"(#include <mpi.h>
    int main() {
      MPI_Init(nullptr, nullptr);
      PMPI_Wtime();
      PMPI_Barrier(MPI_COMM_WORLD);
      return MPI_Finalize();
    })");
  CHECK(run("warpsan run --ranks 2 --json found.json direct.cu").status == found_error_status);
  const Report direct = report();
  REQUIRE(direct.entries().size() == 1);
  CHECK(direct.entries()[0].finding.kind == Kind::unsupported);
  CHECK(direct.entries()[0].finding.locations.at(0).line == 5);

  write("library.c", "int MPI_Init(int* count, char*** words) { return 0; }");
  write("static.cu",
        R"(extern "C" int MPI_Init(int*, char***); int main() { return MPI_Init(nullptr, nullptr); })");
  const Reply linked_in = run("warpsan run static.cu library.c");
  CHECK_THAT(linked_in.err, ContainsSubstring("did not pass through warpsan"));
  CHECK(linked_in.status == found_error_status);
}

TEST_CASE_METHOD(MpiWorkspace, "mpi: a seed is an order of messages") {
  const auto order = [&](const std::string& seed, const std::string& scene) {
    return run("warpsan run --ranks 3 --seed " + seed + " \"$FAULTS\" -- " + scene).out;
  };
  CHECK(order("0", "arrivals") == "121212121212121212121212");
  const std::string drawn = order("4", "arrivals");
  CHECK(drawn.size() == 24);
  CHECK(drawn != "121212121212121212121212");
  CHECK(order("4", "arrivals") == drawn);
  CHECK(order("0", "overtakes") == "12");
  CHECK(order("reverse", "overtakes") == "21");
}

TEST_CASE_METHOD(MpiWorkspace, "mpi: a program that mpicxx linked is checked under the user's mpirun") {
  REQUIRE(run("warpsan cc -ccbin mpicc$SUFFIX -c \"$FAULTS\" && "
              "mpicxx$SUFFIX faults.o -L\"$(warpsan toolkit)/lib\" -lcudart -o faults")
              .status == 0);
  const std::string mpirun =
      "mkdir -p tmp && TMPDIR=$PWD/tmp WARPSAN_OPTIONS='--json found.json' mpirun$SUFFIX -n 3 ./faults ";
  Reply reply = run(mpirun + "buffers");
  check_places("buffers");
  CHECK(reply.status == found_error_status);
  CHECK_THAT(reply.err, ContainsSubstring("replay: warpsan run --seed 1 --ranks 3 ./faults -- buffers"));

  reply = run(mpirun + "vector; status=$?; ls -A tmp | grep warpsan; exit $status");
  CHECK(reply.out.find(".warpsan-job") == std::string::npos);
  CHECK(reply.status == found_error_status);
  CHECK(report().ending == Ending::exited);
  CHECK(report().entries().at(0).finding.ranks == std::vector{0, 1, 2});

  run(mpirun + "dies");
  check_places("dies");
  CHECK(run("warpsan run --ranks 3 ./faults -- overtakes").out == "12");
}

TEST_CASE_METHOD(MpiWorkspace,
                 "mpi: 64 schedules give one report in one process, four shards or four ranks") {
  // Few schedules show each of these, and the input says which blocks matter.
  write("a.cu", R"(#include <cstdio>
    __device__ int count, list[8], none[1];
    __global__ void append() { list[atomicAdd(&count, 1)] = blockIdx.x; }
    int main() {
      int first = 0, got[8];
      if (std::scanf("%d", &first) != 1) return 9;
      append<<<8, 1>>>();
      cudaMemcpyFromSymbol(got, list, sizeof got);
      if (got[0] == first) cudaFree(got);
      if (got[7] == first) cudaSetDevice(3);
      std::puts(got[1] == first && got[0] > first ? "wrong" : "ok");
    })");
  const std::string explore = "warpsan explore --schedules 64 a.cu --json ";
  const Reply alone = run("echo 3 | " + explore + "alone.json");
  REQUIRE(report("alone.json").entries().size() == 3);

  const Reply merged =
      run("for i in 0 1 2 3; do echo 3 | " + explore + "$i.part --shard $i/4 --quiet; done; " +
          "warpsan merge --json merged.json *.part");
  CHECK(read("merged.json") == read("alone.json"));
  CHECK(merged.err == alone.err);
  CHECK(merged.out == alone.out);
  CHECK(merged.status == found_error_status);

  const Reply together = run("echo 3 | mpirun$SUFFIX -n 4 " + explore + "together.json");
  CHECK(read("together.json") == read("alone.json"));
  CHECK(together.out == alone.out);
  CHECK(together.status == found_error_status);

  CHECK_THAT(run("warpsan merge 0.part 1.part 3.part").err, ContainsSubstring("shard 2/4 is missing"));
  CHECK_THAT(run("warpsan merge *.part 1.part").err, ContainsSubstring("is shard 1/4 again"));
  CHECK_THAT(run("warpsan merge alone.json").err, ContainsSubstring("is not a report from"));
  CHECK_THAT(run("sed -i s/a.cu/b.cu/ 2.part; warpsan merge *.part").err,
             ContainsSubstring("'2.part' is one of 4"));
}
