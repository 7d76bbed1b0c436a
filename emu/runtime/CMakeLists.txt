# The one library that a checked program links.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../api/*.cpp ../mpi/runtime/*.cpp)
add_library(warpsan_runtime SHARED ${sources})
# Without a soname, a program records the full path of the library, and so runs without an rpath.
set_target_properties(warpsan_runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPSAN_HOME}/lib NO_SONAME ON)
target_link_options(warpsan_runtime PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
target_include_directories(warpsan_runtime PUBLIC ${PROJECT_SOURCE_DIR}/emu)
target_compile_options(warpsan_runtime PRIVATE -Wall -Wextra)
# The libraries' results must not depend on the processor. x86-64 fuses nothing unless it is asked to.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(warpsan_runtime PRIVATE -ffp-contract=off)
endif()
# The public headers name one another as they are installed.
foreach(folder . driver libraries numbers)
  target_compile_options(warpsan_runtime PRIVATE -iquote${PROJECT_SOURCE_DIR}/emu/include/${folder})
endforeach()
target_link_libraries(warpsan_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
foreach(folder model memory exec streams check report)
  target_link_libraries(warpsan_runtime PRIVATE $<TARGET_NAME_IF_EXISTS:warpsan_${folder}>)
endforeach()
# A missing symbol would otherwise show only when a user's program reaches it. Sanitizers leave theirs open.
if(NOT WARPSAN_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(warpsan_runtime PRIVATE LINKER:-z,defs)
endif()

# Functions that take wide vectors are always inlined, so it does not matter how those would be passed.
set_source_files_properties(hooks/warp_memory.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
