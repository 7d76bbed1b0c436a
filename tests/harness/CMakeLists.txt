add_executable(check_program check_program.cpp expectation.cpp)
target_compile_options(check_program PRIVATE -Wall -Wextra)
target_link_libraries(check_program PRIVATE warpsan_cli)

# Each CUDA file is one test, but for those in a folder named `parts`, which other tests compile, and those
# that kernels/CMakeLists.txt builds.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/tests/programs/*.cu ${PROJECT_SOURCE_DIR}/kernels/*.cu)
list(FILTER programs EXCLUDE REGEX "/parts/|^kernels/(solver|tests)/")
foreach(program IN LISTS programs)
  string(REGEX REPLACE "^tests/|\\.cu$" "" name ${program})
  add_test(NAME ${name} COMMAND check_program $<TARGET_FILE:warpsan> ${PROJECT_SOURCE_DIR}/${program})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${test_environment}")
  if(WARPSAN_LLVM_VERSION LESS 22 AND name MATCHES "^programs/(dynamic/|conformance/child_grids|ptx/unknown_instruction)")
    set_tests_properties(${name} PROPERTIES DISABLED ON) # That clang has no launches from device code, and no sm_100.
  endif()
endforeach()
