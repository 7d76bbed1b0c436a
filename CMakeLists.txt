cmake_minimum_required(VERSION 3.25)
project(warpsan VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

option(WARPSAN_TESTS "Build warpsan's tests" ${PROJECT_IS_TOP_LEVEL})

# What the command needs at run time. The build tree has the layout of an installed copy.
set(WARPSAN_HOME ${PROJECT_BINARY_DIR}/lib/warpsan)

add_subdirectory(emu)

if(WARPSAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(cuda)
endif()
