# The parser's sources are compiled again here, so that the sanitizers see into them.
get_target_property(parser_sources warpsan_ptx SOURCES)
list(TRANSFORM parser_sources PREPEND ${PROJECT_SOURCE_DIR}/emu/ptx/)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

include(CheckLinkerFlag)
check_linker_flag(CXX "${sanitizers}" WARPSAN_HAS_SANITIZERS)
if(NOT WARPSAN_HAS_SANITIZERS)
  message(WARNING "The compiler's sanitizer libraries are missing, so the PTX parser is fuzzed without them")
  set(sanitizers)
endif()

add_executable(fuzz_ptx_parser ptx_parser.cpp ${parser_sources})
target_include_directories(fuzz_ptx_parser PRIVATE ${PROJECT_SOURCE_DIR}/emu)
target_compile_definitions(fuzz_ptx_parser PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(fuzz_ptx_parser PRIVATE -Wall -Wextra -O0 ${sanitizers})
target_link_options(fuzz_ptx_parser PRIVATE ${sanitizers})
add_test(NAME fuzz/ptx_parser COMMAND fuzz_ptx_parser)
set_tests_properties(fuzz/ptx_parser PROPERTIES TIMEOUT 300)
