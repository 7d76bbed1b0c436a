add_subdirectory(frontend/plugin)
add_subdirectory(library)

warpsan_library(compiler frontend/plugin library tool)
target_include_directories(warpsan_compiler SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_options(warpsan_compiler PRIVATE -O1)
target_precompile_headers(warpsan_compiler PRIVATE llvm.h)
target_link_libraries(warpsan_compiler PUBLIC warpsan_abi warpsan_ptx LLVM)

add_executable(warpsan-lower tool/main.cpp)
target_compile_options(warpsan-lower PRIVATE -Wall -Wextra -O1)
target_link_libraries(warpsan-lower PRIVATE warpsan_compiler)
set_target_properties(warpsan-lower PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WARPSAN_HOME}/bin INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS warpsan-lower DESTINATION lib/warpsan/bin)
