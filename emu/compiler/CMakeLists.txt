add_subdirectory(dialect)
add_subdirectory(library)

warpsan_library(ptx_lowering
  nvvm_lowering.cpp nvvm_spellings.cpp ptx_collective.cpp ptx_data.cpp ptx_emitter.cpp ptx_float.cpp
  ptx_formats.cpp ptx_integer.cpp ptx_linkage.cpp ptx_lowering.cpp ptx_matrix.cpp ptx_mbarrier.cpp ptx_memory.cpp
  ptx_operation.cpp ptx_registers.cpp ptx_translator.cpp ptx_value.cpp ptx_video.cpp)
target_include_directories(warpsan_ptx_lowering SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_options(warpsan_ptx_lowering PRIVATE -O1)
target_precompile_headers(warpsan_ptx_lowering PRIVATE <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
target_link_libraries(warpsan_ptx_lowering PUBLIC warpsan_abi warpsan_ptx LLVM)

add_executable(warpsan-lower
  access_checks.cpp accesses.cpp back_end.cpp convergence.cpp device.cpp effects.cpp flatten.cpp
  function_context.cpp host.cpp host_mpi.cpp main.cpp origins.cpp primitive_calls.cpp profile_points.cpp
  retarget.cpp source_map.cpp spin_loops.cpp tables.cpp variables.cpp warp_values.cpp
  warps/divergence.cpp warps/emit_control.cpp warps/emit_memory.cpp warps/emit_turns.cpp warps/emit_values.cpp
  warps/intervals.cpp warps/locals.cpp warps/nesting.cpp warps/operations.cpp warps/warp_code.cpp)
target_sources(warpsan-lower PRIVATE debug_build.cpp debug_copies.cpp debug_names.cpp readable_names.cpp site_notes.cpp)
target_compile_options(warpsan-lower PRIVATE -Wall -Wextra -O1)
target_precompile_headers(warpsan-lower PRIVATE llvm.h)
target_link_libraries(warpsan-lower PRIVATE warpsan_ptx_lowering)
set_target_properties(warpsan-lower PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WARPSAN_HOME}/bin INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS warpsan-lower DESTINATION lib/warpsan/bin)
