add_subdirectory(dialect)
add_subdirectory(library)

warpsan_library(ptx_lowering
  nvvm_lowering.cpp nvvm_spellings.cpp ptx_collective.cpp ptx_data.cpp ptx_emitter.cpp ptx_float.cpp
  ptx_formats.cpp ptx_integer.cpp ptx_linkage.cpp ptx_lowering.cpp ptx_matrix.cpp ptx_mbarrier.cpp ptx_memory.cpp
  ptx_operation.cpp ptx_registers.cpp ptx_translator.cpp ptx_value.cpp ptx_video.cpp)
target_include_directories(warpsan_ptx_lowering SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(warpsan_ptx_lowering PUBLIC warpsan_abi warpsan_ptx LLVM)
