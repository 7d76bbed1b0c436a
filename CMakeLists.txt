cmake_minimum_required(VERSION 3.25)
project(warpsan VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# An unoptimised engine is too slow to use, and a project that fetches warpsan may name no build type.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)
endif()

option(WARPSAN_TESTS "Build warpsan's tests" ${PROJECT_IS_TOP_LEVEL})
set(WARPSAN_LLVM_VERSION 22 CACHE STRING "The LLVM that compiles users' programs: 22 or 19")
set(WARPSAN_SANITIZE "" CACHE STRING "Build the runtime library with this sanitizer: thread or address")

# What the command needs at run time. The build tree has the layout of an installed copy.
set(WARPSAN_HOME ${PROJECT_BINARY_DIR}/lib/warpsan)

add_subdirectory(emu)
add_subdirectory(suppressions)

if(WARPSAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(cuda)
endif()

# `cpack --config build/CPackConfig.cmake` makes a .deb and an archive that can be unpacked anywhere.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs CUDA programs on the CPU and finds their races and memory bugs")
  set(CPACK_PACKAGE_CONTACT "The warpsan project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "clang-${WARPSAN_LLVM_VERSION}, lld-${WARPSAN_LLVM_VERSION}, libomp-${WARPSAN_LLVM_VERSION}-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcu++-dev, libcub-dev, libthrust-dev, libopenblas0")
  include(CPack)
endif()
