# The tests link these too.
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(Boost REQUIRED COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(LLVM ${WARPSAN_LLVM_VERSION}.1 REQUIRED CONFIG HINTS /usr/lib/llvm-${WARPSAN_LLVM_VERSION})
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# One folder of emu/ as a library. Includes are written from emu/: "model/finding.h".
function(warpsan_library name)
  add_library(warpsan_${name} STATIC ${ARGN})
  target_include_directories(warpsan_${name} PUBLIC ${PROJECT_SOURCE_DIR}/emu)
  target_compile_options(warpsan_${name} PRIVATE -Wall -Wextra)
endfunction()

# For the target warpsan_runtime, which a program must then be linked to with the same flag.
if(WARPSAN_SANITIZE)
  add_compile_options(-fsanitize=${WARPSAN_SANITIZE} -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WARPSAN_SANITIZE})
endif()

foreach(folder include abi model ptx compiler memory exec streams check report runtime mpi driver testing)
  add_subdirectory(${folder})
endforeach()

# Reading the standard headers is much of the time that a file takes to compile, and to lint.
target_precompile_headers(warpsan_model PRIVATE model/standard.h)
foreach(folder memory exec streams check report runtime mpi driver)
  target_precompile_headers(warpsan_${folder} REUSE_FROM warpsan_model)
endforeach()

option(WARPSAN_MPI "Build the library that checks MPI calls. Building it needs no MPI" ON)
if(WARPSAN_MPI)
  add_subdirectory(pmpi)
  add_dependencies(warpsan warpsan_pmpi)
endif()
