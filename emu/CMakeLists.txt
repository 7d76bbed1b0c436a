# The tests link these too.
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(LLVM ${WARPSAN_LLVM_VERSION}.1 REQUIRED CONFIG HINTS /usr/lib/llvm-${WARPSAN_LLVM_VERSION})
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# The sources take fmt::format from <fmt/core.h>, which is quick to read. Later versions leave it out unless asked.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  set_property(TARGET fmt::fmt APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS FMT_DEPRECATED_HEAVY_CORE)
endif()

# Sets `result` to the sources in the current folder and below, but for those in the sub-folders named next.
function(warpsan_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(folder IN LISTS ARGN)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# The current folder as a library, likewise. Includes are written from emu/: "model/finding.h".
function(warpsan_library name)
  warpsan_sources(sources ${ARGN})
  add_library(warpsan_${name} STATIC ${sources})
  target_include_directories(warpsan_${name} PUBLIC ${PROJECT_SOURCE_DIR}/emu)
  target_compile_options(warpsan_${name} PRIVATE -Wall -Wextra)
endfunction()

# For the target warpsan_runtime, which a program must then be linked to with the same flag.
if(WARPSAN_SANITIZE)
  add_compile_options(-fsanitize=${WARPSAN_SANITIZE} -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WARPSAN_SANITIZE})
endif()

foreach(folder include abi model ptx compiler memory exec streams check report runtime mpi/protocol cli testing python)
  add_subdirectory(${folder})
endforeach()

# Reading the standard headers is much of the time that a file takes to compile, and to lint.
target_precompile_headers(warpsan_model PRIVATE model/standard.h)
foreach(folder memory exec streams check report runtime mpi cli)
  target_precompile_headers(warpsan_${folder} REUSE_FROM warpsan_model)
endforeach()

option(WARPSAN_MPI "Build the library that checks MPI calls. Building it needs no MPI" ON)
if(WARPSAN_MPI)
  add_subdirectory(mpi/calls)
  add_dependencies(warpsan warpsan_pmpi)
endif()
