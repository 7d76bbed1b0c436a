# The solver, its examples and the tests of the library, each for the emulator and for the GPU. The programs
# with an `// expect:` line need nothing here: tests/harness runs them, and cuda/ builds them.
set(checks --strict --checks leak)
add_compile_options(-Wall -Wextra)

warpsan_add_library(bicgstab SOURCES solver/bicgstab.cu solver/errors.cpp solver/matrix_market.cpp FLAGS -O2)
warpsan_add_test(kernels SOURCES tests/all.cu LIBRARIES bicgstab OPTIONS ${checks})
warpsan_add_test(bicgstab_example NO_CATCH2 SOURCES solver/example.cpp LIBRARIES bicgstab OPTIONS ${checks})

include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
  message(WARNING "There is no Fortran compiler, so the solver's module is left out")
  return()
endif()
enable_language(Fortran)
add_library(bicgstab_module STATIC solver/bicgstab.f90)
target_include_directories(bicgstab_module INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
warpsan_add_test(bicgstab_fortran_example NO_CATCH2 SOURCES solver/example.f90 LIBRARIES bicgstab_module bicgstab
                 OPTIONS ${checks})
warpsan_add_test(bicgstab_fortran_module NO_CATCH2 SOURCES tests/module.f90 LIBRARIES bicgstab_module bicgstab
                 OPTIONS ${checks} ARGS ${CMAKE_CURRENT_SOURCE_DIR}/tests/small.mtx)
