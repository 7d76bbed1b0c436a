#include "cli/nvcc_flags.h"

#include "catch.h"
#include "cli/diagnostics.h"
#include "cli/make_rules.h"

using namespace warpsan;

namespace {

Build read(std::string_view line) { return read_nvcc_flags(split_words(line)); }

}  // namespace

TEST_CASE("a value may be attached or follow an equals sign or a space") {
  const Build build = read(GENERATE(
      "-Iinc -DN=3 -O2 -arch=sm_60 -std=c++14 a.cu", "-I inc -D N=3 -O 2 -arch sm_60 -std c++14 a.cu",
      "a.cu --include-path=inc --define-macro=N=3 --optimize 2 --gpu-architecture=compute_60 --std=c++14"));
  CHECK(build.source_flags == Words{"-I", "inc", "-D", "N=3"});
  CHECK(build.host_optimization == 2);
  CHECK(build.arch == 60);
  CHECK(build.standard == "c++14");
  CHECK(build.inputs.size() == 1);
}

TEST_CASE("a named flag wins over a letter with a value") {
  const Build build = read("-lineinfo -lm -lcudart -lcublas_static -link -t4 -m64 -Werror all-warnings a.cu");
  CHECK(build.link_flags == Words{"-lm"});
  CHECK(build.inputs.size() == 1);
}

TEST_CASE("lists split at commas outside brackets and quotes") {
  CHECK(read(R"x(-DA=1,B '-DC=f(1,2)' '-DD="x,y"' '-DE=1\,2')x").source_flags ==
        Words{"-D", "A=1", "-D", "B", "-D", "C=f(1,2)", "-D", "D=\"x,y\"", "-D", "E=1,2"});
}

TEST_CASE("the modelled GPU is the closest to the default") {
  CHECK(read("").arch == 80);
  CHECK(read("-arch=native").arch == 80);
  CHECK(read("-arch=sm_13").arch == 30);
  CHECK(read("-arch=sm_90a").arch == 90);
  CHECK(read("-gencode arch=compute_52,code=sm_52 -gencode=arch=compute_70,code=sm_70").arch == 70);
  CHECK(read("--generate-code=arch=compute_75,code=[compute_75,sm_75] "
             "--generate-code=arch=compute_120,code=[sm_120] "
             "--generate-code=arch=compute_86,code=[sm_86]")
            .arch == 86);
}

TEST_CASE("host flags keep their meaning and lose their tuning") {
  const Build build = read(
      "-Xcompiler '-fopenmp -Wall,-Werror -fno-tree-pre -fwrapv -march=native -O3' -Xcompiler=-Wl,-rpath,x");
  CHECK(build.openmp);
  CHECK(build.host_optimization == 3);
  CHECK(build.source_flags == Words{"-fwrapv"});
  CHECK(build.host_flags ==
        Words{"-Wall", "-Wno-unknown-pragmas", "-Wno-cuda-compat", "-Wno-missing-braces", "-march=native"});
  CHECK(build.link_flags == Words{"-Wl,-rpath,x"});
  CHECK(read("-forward-unknown-to-host-compiler -fopenmp").openmp);
}

TEST_CASE("a host flag's value may be attached, the next word, or in the next list") {
  const Build build =
      read("--jobserver -Xcompiler -MMD,-MF -Xcompiler a.d -Xcompiler '--sysroot /a --sysroot=/b'");
  CHECK(build.dependencies.wanted);
  CHECK(!build.dependencies.with_system_headers);
  CHECK(build.dependencies.file == "a.d");
  CHECK(build.source_flags == Words{"-idirafter", "/a/usr/include", "-idirafter", "/b/usr/include"});
  CHECK(read("-forward-unknown-to-host-compiler --param x=1 -z now").link_flags == Words{"-z", "now"});
}

TEST_CASE("a forced language applies to every source and to no object") {
  const Build build = read("a.c -x cu b.txt c.o");
  CHECK(build.inputs.at(0).language == Language::cuda);
  CHECK(build.inputs.at(1).language == Language::cuda);
  CHECK(build.inputs.at(2).language == Language::binary);
}

TEST_CASE("a wrong flag is refused by name") {
  const auto [line, named] =
      GENERATE(table<std::string, std::string>({{"--frobnicate", "--frobnicate"},
                                                {"-fopenmp", "-fopenmp"},
                                                {"-arch=sm_79", "sm_79"},
                                                {"-arch=80", "'80'"},
                                                {"-arch", "-arch"},
                                                {"-ptx", "-ptx"},
                                                {"-m32", "32"},
                                                {"-rdc=maybe", "maybe"},
                                                {"-x fortran", "fortran"},
                                                {"-std=cxx", "cxx"},
                                                {"-Ox", "-O"},
                                                {"-c=1", "-c"},
                                                {"-gencode sm_80", "-gencode"},
                                                {"-Xcompiler stray", "stray"},
                                                {"-Xcompiler -MF", "-MF"},
                                                {"--options-file /no/such.rsp", "/no/such.rsp"}}));
  CHECK_THROWS_WITH(read(line), ContainsSubstring(named));
}

TEST_CASE("make rules keep odd file names") {
  const Words files{"a b.cu", "c#d$e.h", "f:g.h"};
  CHECK(read_prerequisites(render_rule("a.o", files, true)) == files);
  CHECK(render_rule("a.o", {"a.cu", "a.h"}, true) == "a.o: \\\n  a.cu \\\n  a.h\n\na.h:\n");
}

TEST_CASE("what both sides say is said once") {
  const std::string both =
      "In file included from a.cu:1:\nb.h:2:3: error: bad\n    2 | puts(\"error: x\");\nb.h:1:1: note: "
      "here\n";
  const std::string device = "a.cu:5:1: warning: odd\nb.h:1:1: note: here\n";
  CHECK(merge_diagnostics({both + "1 error generated when compiling for host.\n",
                           both + device + "1 error generated.\n"}) == both + device);
}
