# All of kernels/ built by NVIDIA's nvcc, where that is installed, and the emulator held to what a GPU gave.
#
# This folder is also a project of its own, for a GPU machine without warpsan. ./record builds it that way.
cmake_minimum_required(VERSION 3.25)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/..)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(warpsan_gpu LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  set_property(GLOBAL PROPERTY WARPSAN_TESTING_HEADERS ${root}/emu/testing)
  include(${root}/emu/testing/cmake/WarpsanTesting.cmake)
  if(NOT NVIDIA_NVCC)
    message(FATAL_ERROR "NVIDIA's nvcc was not found; put it on PATH, or set CUDA_HOME")
  endif()

  find_program(MEMORYCHECK_COMMAND compute-sanitizer)
  set(MEMORYCHECK_TYPE CudaSanitizer)
  set(MEMORYCHECK_COMMAND_OPTIONS "--tool memcheck --error-exitcode 1")
  include(CTest)
  add_subdirectory(${root}/tests/race_tests race_tests)
endif()
add_subdirectory(${root}/kernels kernels)
add_compile_options(-Wall -Wextra)

# The demo, and the gallery with its mistakes corrected: some of those would hang a GPU.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${root}/kernels ${root}/kernels/*.cu ${root}/kernels/gallery/*.cu)
list(REMOVE_ITEM programs histogram_broken.cu)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  warpsan_add_test(${name} NO_CATCH2 ONLY gpu SOURCES ${root}/kernels/${program} FLAGS -DFIXED)
endforeach()
# These run only on Hopper, so they are built and left to be run by hand.
file(GLOB programs CONFIGURE_DEPENDS ${root}/kernels/hopper/*.cu ${root}/kernels/gallery/hopper/*.cu)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  warpsan_add_executable(hopper_${name} ONLY gpu SOURCES ${program} FLAGS -DFIXED -gencode=arch=compute_90a,code=sm_90a)
endforeach()
warpsan_add_executable(histogram_broken ONLY gpu SOURCES ${root}/kernels/histogram_broken.cu)

warpsan_add_executable(benchmark_library ONLY gpu SOURCES benchmark/library.cu FLAGS -O2)
warpsan_add_executable(benchmark_solver ONLY gpu SOURCES benchmark/solver.cpp LIBRARIES bicgstab)
warpsan_add_executable(results SOURCES results.cu LIBRARIES bicgstab)

if(TARGET results_emulator)
  add_test(NAME cuda/recording
           COMMAND warpsan compare --against ${CMAKE_CURRENT_SOURCE_DIR}/recorded/results.txt --tolerance 1e-5
                   --strict $<TARGET_FILE:results_emulator>)
endif()
