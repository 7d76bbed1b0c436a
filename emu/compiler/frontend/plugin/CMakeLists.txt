# A clang plugin. Its clang and LLVM symbols come from the compiler that loads it.
add_library(warpsan_dialect MODULE plugin.cpp spellings.cpp)
target_include_directories(warpsan_dialect PRIVATE ${PROJECT_SOURCE_DIR}/emu)
target_include_directories(warpsan_dialect SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(warpsan_dialect PRIVATE -Wall -Wextra -fno-rtti -fno-sanitize=all)
target_link_options(warpsan_dialect PRIVATE -fno-sanitize=all)
set_target_properties(warpsan_dialect PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPSAN_HOME}/lib)
install(TARGETS warpsan_dialect DESTINATION lib/warpsan/lib)
